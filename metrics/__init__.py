"""One folder is one metric."""
