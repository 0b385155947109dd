"""From a file to the speech in it."""
