"""What judges a draft: rules that cost nothing, then a model for facts and for quality."""
