"""Understanding a person's feedback, acting on it and learning from it."""
