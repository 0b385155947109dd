"""The comparison methods, and their registry."""
