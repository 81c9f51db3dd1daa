"""Verdicts, and the recommendation."""
