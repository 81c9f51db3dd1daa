"""CoNLL-U treebanks as sentences and their gold lemmas."""

from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

import conllu

from normeval_hf.core.errors import InputError


def read_sentences(file: TextIO, path: Path) -> Iterator[dict[str, str]]:
    """Syntactic words, so "didn't" is "did n't". A word with no lemma keeps its own form."""
    done, any_lemma = 0, False
    try:
        for sentence in conllu.parse_incr(file, fields=["id", "form", "lemma"]):
            words = [word for word in sentence if isinstance(word["id"], int)]  # not 1-2 or 1.1
            lemmas = [word["form" if word["lemma"] == "_" else "lemma"] for word in words]
            done, any_lemma = done + 1, any_lemma or any(word["lemma"] != "_" for word in words)
            if words:
                yield {"text": " ".join(word["form"] for word in words), "lemmas": " ".join(lemmas)}
    except (conllu.exceptions.ParseException, KeyError):
        raise InputError(
            f"{path}, sentence {done + 1}: expected ID, FORM and LEMMA between tabs."
        ) from None
    if not any_lemma:
        raise InputError(f"{path} has no lemmas: its LEMMA column is empty or all '_'.")
