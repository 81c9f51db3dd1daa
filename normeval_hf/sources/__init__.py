"""Whatever users call a corpus, as a `Corpus`."""
