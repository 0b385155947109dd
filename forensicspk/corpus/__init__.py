"""Manifests, populations and the cache of their work."""
