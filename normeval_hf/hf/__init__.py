"""The Hugging Face side: evaluate modules, the Hub, and Trainer."""
