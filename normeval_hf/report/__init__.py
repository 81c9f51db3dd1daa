"""A comparison as plain typed data, and its renderers."""
