"""One folder is one corpus."""
