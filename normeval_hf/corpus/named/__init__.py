"""The corpora that load by name."""
