"""spaCy's English lemmatizer, which reads each word in its sentence."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice
from typing import Any

from normeval_hf.core.options import Options
from normeval_hf.normalizers.steps import TextStep
from normeval_hf.normalizers.tools.tool import Tool, versions
from normeval_hf.text.words import WORD, has_letter

_MODEL = "en_core_web_sm"
# spaCy refuses a million characters, and needs gigabytes well before; a long row is cut at a space.
_PIECE = re.compile(r".{1,50000}(?:\Z|\s)|.{1,50000}", re.DOTALL)
_BATCH_CHARACTERS = 250_000
_SPACE_BESIDE_MARK = re.compile(r" (?=\W)|(?<=\W) ")


def _in_place(document: Any) -> str:
    """The document's text, with lemmas in the place of our words."""

    def form(word: Any) -> str:
        if not has_letter(word[0]):
            return str(word[0])
        # spaCy may cut a word in two (don't: do not), or take it as part of a longer token.
        tokens = document.char_span(*word.span()) or ()
        if all(token.lemma_ == token.text for token in tokens):
            return str(word[0])
        return _SPACE_BESIDE_MARK.sub("", " ".join(token.lemma_ for token in tokens))

    return WORD.sub(form, document.text)


@cache
def _pipeline() -> Any:
    import spacy

    return spacy.load(_MODEL, exclude=["parser", "ner"])


def _lemmatize(texts: list[str]) -> Iterator[str]:
    rows = list(map(_PIECE.findall, texts))
    longest = max(1000, *map(len, texts))
    batch_size = max(2, _BATCH_CHARACTERS // longest)
    documents = _pipeline().pipe(chain.from_iterable(rows), batch_size=batch_size)
    pieces = map(_in_place, documents)
    return ("".join(islice(pieces, len(row))) for row in rows)


def _build(options: Options) -> TextStep:
    return TextStep(_lemmatize, versions("spacy", _MODEL), slow=True)


TOOL = Tool(
    "spacy",
    "spaCy lemmatizer, in context",
    lambda: ["en"],
    _build,
    ("spacy", _MODEL),
    f"pip install spacy && python -m spacy download {_MODEL}",
)
