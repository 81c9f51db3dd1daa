"""Which word became which, where only the two texts say."""
