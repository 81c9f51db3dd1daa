"""Replacing the words of texts by their forms, asking for each distinct word once."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain

from normeval_hf.text.words import WORD, Tokenizer, fold, has_letter, tokenize, words_in

FormsOf = Callable[[list[str]], Sequence[str]]


class Rewriter:
    def __init__(self, forms_of: FormsOf, tokenizer: Tokenizer) -> None:
        self._forms_of, self._tokenizer = forms_of, tokenizer
        self.forms: dict[str, str] = {}
        self._chunks: dict[str, str] = {}

    def learn(self, words: Iterable[str]) -> None:
        new = [word for word in dict.fromkeys(words) if word not in self.forms]
        asked = [word for word in new if has_letter(word)] if self._tokenizer == "words" else new
        answers = dict(zip(asked, self._forms_of(asked), strict=True)) if asked else {}
        self.forms.update((word, answers.get(word, word)) for word in new)

    def rewrite(self, texts: list[str]) -> list[str]:
        if self._tokenizer != "words":
            rows = [tokenize(text, self._tokenizer) for text in texts]
            self.learn(chain.from_iterable(rows))
            return [" ".join(filter(None, map(self.forms.__getitem__, row))) for row in rows]
        rows = [text.split(" ") for text in texts]
        chunks = dict.fromkeys(chain.from_iterable(rows))
        new = [chunk for chunk in chunks if chunk not in self._chunks]
        self.learn(word for chunk in new if chunk not in self.forms for word in words_in(chunk))
        self._chunks.update((chunk, self._rewrite_chunk(chunk)) for chunk in new)
        return [" ".join(map(self._chunks.__getitem__, row)) for row in rows]

    def _rewrite_chunk(self, chunk: str) -> str:
        if chunk in self.forms:
            return self.forms[chunk]
        return WORD.sub(
            lambda word: self.forms[fold(word[0])] if has_letter(word[0]) else word[0], chunk
        )
