"""What the model found, as it is stored."""
