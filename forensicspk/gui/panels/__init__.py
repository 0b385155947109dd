"""The panels at either side of the window."""
