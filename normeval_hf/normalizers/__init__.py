"""Steps, pipelines of steps, and the names that choose them."""
