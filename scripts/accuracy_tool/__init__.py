"""Scores the timing model against published measurements, and fits its constants to them."""
