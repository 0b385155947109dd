"""Calibration, bounds, metrics and wording: arrays in, numbers out."""
