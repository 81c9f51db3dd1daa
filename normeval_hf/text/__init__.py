"""Words, their counts, and the alignment of two texts."""
