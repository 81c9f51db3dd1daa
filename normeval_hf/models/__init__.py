"""Loading a pretrained model, and embedding texts."""
