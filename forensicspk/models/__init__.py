"""Statistical models of voices."""
