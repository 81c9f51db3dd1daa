"""What a normalizer broke."""
