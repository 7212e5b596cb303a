"""The pairwise judge: its prompts, its panel and its biases."""
