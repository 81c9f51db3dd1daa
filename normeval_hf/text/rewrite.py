"""Replacing the words of texts by their forms, asking for each distinct spelling once."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain

from normeval_hf.text.words import WORD, Tokenizer, has_letter

FormsOf = Callable[[list[str]], Sequence[str]]


class Rewriter:
    def __init__(self, forms_of: FormsOf, tokenizer: Tokenizer) -> None:
        self._forms_of, self._tokenizer = forms_of, tokenizer
        self.forms: dict[str, str] = {}
        self._chunks: dict[str, str] = {}

    def learn(self, spellings: Iterable[str]) -> None:
        new = [word for word in dict.fromkeys(spellings) if word not in self.forms]
        asked = list(filter(has_letter, new)) if self._tokenizer.folds else new
        answers = dict(zip(asked, self._forms_of(asked), strict=True)) if asked else {}
        self.forms.update((word, answers.get(word, word)) for word in new)

    def rewrite(self, texts: list[str]) -> list[str]:
        spellings, forms = self._tokenizer.spellings, self.forms
        if not self._tokenizer.folds:
            rows = list(map(spellings, texts))
            self.learn(chain.from_iterable(rows))
            return [" ".join(filter(None, map(forms.__getitem__, row))) for row in rows]
        rows = [text.split(" ") for text in texts]
        new = [one for one in dict.fromkeys(chain.from_iterable(rows)) if one not in self._chunks]
        self.learn(word for chunk in new if chunk not in forms for word in spellings(chunk))
        self._chunks.update(
            (chunk, forms[chunk] if chunk in forms else WORD.sub(lambda w: forms[w[0]], chunk))
            for chunk in new
        )
        return [" ".join(map(self._chunks.__getitem__, row)) for row in rows]
