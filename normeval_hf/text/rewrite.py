"""Rewriting texts by what is made of each distinct word, or each distinct chunk between spaces."""

from collections.abc import Callable, Iterable
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from normeval_hf.text.hyphens import hyphenated_places, is_hyphenated
from normeval_hf.text.tokenized import batch_bounds
from normeval_hf.text.words import WORD, Tokenizer, has_letter, words_of

Stage = Callable[[list[str]], list[str]]  # from pieces of text to what becomes of them


class WordStage:
    """Puts forms in the place of words, and asks for each distinct spelling once."""

    def __init__(self, forms_of: Stage, tokenizer: Tokenizer, spares_hyphenated: bool) -> None:
        self._forms_of = forms_of
        self._spares_hyphenated = spares_hyphenated
        self._tokenizer = tokenizer
        self._forms: dict[str, str] = {}

    def __len__(self) -> int:
        return len(self._forms)

    def of_words(self, words: list[str]) -> list[str]:
        self._learn(words)
        return list(map(self._forms.__getitem__, words))

    def _learn(self, words: Iterable[str]) -> None:
        new = [word for word in dict.fromkeys(words) if word not in self._forms]
        asked = list(filter(has_letter, new)) if self._tokenizer.in_place else new
        answers = dict(zip(asked, self._forms_of(asked), strict=True)) if asked else {}
        self._forms.update((word, answers.get(word, word)) for word in new)

    def __call__(self, texts: list[str]) -> list[str]:
        forms = self._forms
        if not self._tokenizer.in_place:
            rows = list(map(self._tokenizer.spellings, texts))
            self._learn(chain.from_iterable(rows))
            return [" ".join(filter(None, map(forms.__getitem__, row))) for row in rows]
        # A text is usually one chunk, and often a word whose form is known already.
        self._learn(word for text in texts if text not in forms for word in words_of(text))
        return [forms[text] if text in forms else WORD.sub(self._form, text) for text in texts]

    def _form(self, word: regex.Match[str]) -> str:
        if self._spares_hyphenated and is_hyphenated(word):
            return word[0]
        return self._forms[word[0]]


class Rewriter:
    """Steps that need no context. `of_words` is given if they change nothing but words."""

    def __init__(
        self, stage: Stage, tokenizer: Tokenizer, of_words: Stage | None, spares_hyphenated: bool
    ) -> None:
        self._stage = stage
        self._tokenizer = tokenizer
        self._chunks: dict[str, str] = {}  # what each chunk seen so far became
        self.by_word = of_words is not None
        self.of_words = of_words or self.of_chunks
        # Then a word can have a second form, as a part of a hyphenated word.
        self.spares_hyphenated = spares_hyphenated and tokenizer.in_place

    @property
    def known_chunks(self) -> int:
        return len(self._chunks)

    def of_chunks(self, chunks: list[str]) -> list[str]:
        new = [chunk for chunk in dict.fromkeys(chunks) if chunk not in self._chunks]
        rewritten = (chunk.strip(" ") for chunk in self._stage(new))
        self._chunks.update(zip(new, rewritten, strict=True))
        return list(map(self._chunks.__getitem__, chunks))

    def of_hyphenated(self, words: list[str]) -> list[str]:
        """The forms that these words take as parts of hyphenated words."""
        return [form.removesuffix("-") for form in self.of_chunks([f"{word}-" for word in words])]

    def links(self, text: str) -> list[tuple[str, str]]:
        """Each word of the text with its form, as both are written."""
        words = self._tokenizer.spellings(text)
        forms = self.of_words(words)
        if self.spares_hyphenated:
            for place in hyphenated_places(text, self._tokenizer):
                (forms[place],) = self.of_hyphenated([words[place]])
        return list(zip(words, forms, strict=True))

    def rewrite_few(self, texts: list[str]) -> list[str]:
        """As `rewrite`, without Arrow, whose calls cost far more than a few texts do."""
        if callable(self._tokenizer.rule):
            return self._stage(texts)
        return list(map(self._text, texts))

    def _text(self, text: str) -> str:
        chunks = text.split(" ")
        try:
            rewritten = list(map(self._chunks.__getitem__, chunks))
        except KeyError:
            rewritten = self.of_chunks(chunks)
        if self._tokenizer.in_place and "" in chunks:  # which stands for a double space
            pairs = zip(chunks, rewritten, strict=True)
            return " ".join(new for old, new in pairs if new or not old)
        return " ".join(filter(None, rewritten))

    def rewrite(self, texts: pa.ChunkedArray) -> pa.ChunkedArray:
        batches = (texts[start:stop].combine_chunks() for start, stop in batch_bounds(texts))
        return pa.chunked_array(map(self._batch, batches), pa.large_string())

    def _batch(self, texts: pa.Array) -> pa.Array:
        if callable(self._tokenizer.rule):
            return pa.array(self._stage(texts.to_pylist()), pa.large_string())
        rows = pc.split_pattern(texts, " ")
        coded = pc.dictionary_encode(rows.values)
        rewritten = pa.array(self.of_chunks(coded.dictionary.to_pylist()), pa.large_string())

        # A chunk that is emptied takes its space with it.
        stays = pc.binary_length(rewritten).to_numpy() > 0
        if self._tokenizer.in_place:  # a chunk that was empty before stands for a double space
            stays |= pc.binary_length(coded.dictionary).to_numpy() == 0
        kept = stays[coded.indices.to_numpy()]
        offsets = np.concatenate([[0], kept.cumsum()])[rows.offsets.to_numpy()]
        chunks = pa.LargeListArray.from_arrays(offsets, rewritten.take(coded.indices.filter(kept)))
        return pc.binary_join(chunks, pa.scalar(" ", pa.large_string()))
