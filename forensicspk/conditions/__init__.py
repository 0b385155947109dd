"""Measure what a recording has been through, and put other speech through it."""
