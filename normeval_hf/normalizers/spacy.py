"""spaCy's English lemmatizer, which reads each word in its sentence."""

from collections.abc import Iterator
from typing import Any

from normeval_hf.normalizers.base import Normalizer, Tool, versions
from normeval_hf.options import Options
from normeval_hf.text.words import WORD, fold, has_letter

_MODEL = "en_core_web_sm"


def _in_place(document: Any, folded: bool) -> str:
    def form(word: Any) -> str:
        if not has_letter(word[0]):
            return str(word[0])
        # spaCy may cut a word in two (don't: do not), or take it as part of a longer token.
        tokens = document.char_span(*word.span()) or ()
        lemmas = " ".join(token.lemma_ for token in tokens).replace(" '", "'") or word[0]
        return fold(lemmas) if folded else lemmas

    return WORD.sub(form, document.text)


def _build(options: Options) -> Normalizer:
    import spacy

    pipeline = spacy.load(_MODEL, exclude=["parser", "ner"])

    def lemmatize(texts: list[str]) -> Iterator[str]:
        documents = pipeline.pipe((text.replace("’", "'") for text in texts), batch_size=256)
        return (_in_place(document, options.tokenizer == "words") for document in documents)

    version = f"{versions('spacy')}+{_MODEL}-{pipeline.meta['version']}"
    return Normalizer("spacy", texts=lemmatize, version=version)


TOOL = Tool(
    "spaCy lemmatizer, in context",
    lambda: ["en"],
    _build,
    ("spacy", _MODEL),
    f"pip install spacy && python -m spacy download {_MODEL}",
)
