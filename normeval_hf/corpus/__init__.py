"""Whatever users call a corpus, as a checked `Corpus`."""
