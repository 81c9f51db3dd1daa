"""CoNLL-U treebanks as sentences and their gold lemmas."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from normeval_hf.errors import InputError
from normeval_hf.files.decoding import open_text


def read_sentences(path: Path) -> Iterator[dict[str, str]]:
    """Syntactic words, so "didn't" is "did n't". A word with no lemma keeps its own form."""
    any_lemma = False
    with open_text(path) as file:
        for _, lines in groupby(enumerate(file, 1), key=lambda line: not line[1].strip()):
            words, lemmas = [], []
            for number, line in lines:
                if line.lstrip().startswith("#") or not line.strip():
                    continue
                fields = line.rstrip("\n").split("\t")
                if len(fields) < 3 or not fields[0].strip()[:1].isdigit():
                    raise InputError(
                        f"{path}, line {number}: expected ID, FORM and LEMMA between tabs."
                    )
                if fields[0].strip().isdigit():  # not a range (1-2) or an empty node (1.1)
                    any_lemma |= fields[2] != "_"
                    words.append(fields[1])
                    lemmas.append(fields[1] if fields[2] == "_" else fields[2])
            if words:
                yield {"text": " ".join(words), "lemmas": " ".join(lemmas)}
    if not any_lemma:
        raise InputError(f"{path} has no lemmas: its LEMMA column is empty or all '_'.")
