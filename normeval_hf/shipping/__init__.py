"""The normalizer that was scored, for use elsewhere."""
