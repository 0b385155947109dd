"""What is measured in each frame of speech."""
