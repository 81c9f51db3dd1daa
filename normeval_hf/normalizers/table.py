"""`table:PATH`: a file of words and their forms. A word that it lacks stays as it is."""

from functools import partial
from pathlib import Path

from normeval_hf.core.errors import InputError
from normeval_hf.core.names import fingerprint
from normeval_hf.corpus.readers.word_table import read_word_table
from normeval_hf.normalizers.steps import WordStep
from normeval_hf.text.words import Tokenizer, fold


def from_file(path: Path, tokenizer: Tokenizer) -> WordStep:
    rows = read_word_table(path)
    forms: dict[str, str] = {}
    for word, form in rows:
        if forms.setdefault(word, form) != form:
            raise InputError(f"{path} gives {word!r} two forms: {forms[word]!r} and {form!r}.")
    if tokenizer == "words":  # an entry that is already folded beats its other spellings
        forms = {fold(word): form for word, form in reversed(rows)} | forms
    return WordStep(partial(_look_up, forms), fingerprint(rows)[:8])


def _look_up(forms: dict[str, str], words: list[str]) -> list[str]:
    return [forms.get(word, word) for word in words]
