"""`table:PATH`: a file of words and their forms. A word that it lacks stays as it is."""

from pathlib import Path

from normeval_hf.errors import InputError
from normeval_hf.files.download import digest
from normeval_hf.files.word_table import read_word_table
from normeval_hf.normalizers.base import Normalizer, each
from normeval_hf.text.words import Tokenizer, fold


def from_file(path: Path, tokenizer: Tokenizer) -> Normalizer:
    rows = read_word_table(path)
    forms: dict[str, str] = {}
    for word, form in rows:
        if forms.setdefault(word, form) != form:
            raise InputError(f"{path} gives {word!r} two forms: {forms[word]!r} and {form!r}.")
    if tokenizer == "words":  # an entry that is already folded beats its other spellings
        forms = {fold(word): form for word, form in reversed(rows)} | forms
    return Normalizer(
        str(path), words=each(lambda word: forms.get(word, word)), version=digest(path)[:8]
    )
