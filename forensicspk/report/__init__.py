"""Results as typeset reports, JSON and CSV."""
