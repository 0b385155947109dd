"""The published protocols, on any corpus."""
