"""What is added to the regions."""
