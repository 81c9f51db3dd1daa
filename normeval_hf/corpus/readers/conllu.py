"""CoNLL-U treebanks as sentences with their gold lemmas and parts of speech."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO, TextIO

import conllu
import pyarrow as pa

from normeval_hf.core.errors import InputError
from normeval_hf.corpus.readers.decoding import encoding_of, open_text
from normeval_hf.corpus.readers.table_file import Block, Edits, TableFile, WouldLose
from normeval_hf.corpus.reading import Format, Hints

_BLOCK_SENTENCES = 20_000


class Treebank(TableFile):
    values_fit_csv = True

    def __init__(self, path: Path, hints: Hints) -> None:
        super().__init__(path)
        self.format = Format("CoNLL-U", encoding_of(path, hints.encoding).name)

    def blocks(self) -> Iterator[Block]:
        with open_text(self.path, self.format.encoding) as file:
            sentences = read_sentences(file, self.path)
            while rows := list(islice(sentences, _BLOCK_SENTENCES)):
                yield Block(pa.Table.from_pylist(rows))

    def write(self, edited: Iterable[tuple[Block, Edits]], output: BinaryIO) -> None:
        raise WouldLose("In a treebank, the annotations would no longer fit the changed words.")


def read_sentences(file: TextIO, path: Path) -> Iterator[dict[str, str]]:
    """Syntactic words, so "didn't" is "did n't". A word with no lemma keeps its own form."""
    done, any_lemma = 0, False
    try:
        for sentence in conllu.parse_incr(file, fields=["id", "form", "lemma", "upos"]):
            words = [word for word in sentence if isinstance(word["id"], int)]  # not 1-2 or 1.1
            lemmas = [word["form" if word["lemma"] == "_" else "lemma"] for word in words]
            done, any_lemma = done + 1, any_lemma or any(word["lemma"] != "_" for word in words)
            if words:
                text = " ".join(word["form"] for word in words)
                # A form can have a space in it.
                tags = (word.get("upos") or "_" for word in words for _ in word["form"].split())
                yield {"text": text, "lemmas": " ".join(lemmas), "upos": " ".join(tags)}
    except conllu.exceptions.ParseException, KeyError:
        raise InputError(
            f"{path}, sentence {done + 1}: expected ID, FORM and LEMMA between tabs."
        ) from None
    if not any_lemma:
        raise InputError(f"{path} has no lemmas: its LEMMA column is empty or all '_'.")
