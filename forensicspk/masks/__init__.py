"""Which parts of a recording are reliable."""
