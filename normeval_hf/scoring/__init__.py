"""A normalizer's output set against the original texts, and the metrics that score it."""
