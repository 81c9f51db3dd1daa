"""One adapter per tool, and the names that choose them."""
