"""Comparing normalizers, judging them, and drawing the result."""
