"""`table:PATH`: a file of words and their forms. A word that it lacks stays as it is."""

from functools import partial
from pathlib import Path

from rapidfuzz.distance import Prefix

from normeval_hf.core.errors import InputError, counted
from normeval_hf.core.names import fingerprint
from normeval_hf.corpus.readers.word_table import read_word_table
from normeval_hf.normalizers.steps import WordStep
from normeval_hf.text.words import Tokenizer


def from_file(argument: str, tokenizer: Tokenizer) -> WordStep:
    """`PATH:form,word` names the columns of a file that has no header."""
    path, order = Path(argument).expanduser(), None
    if "," in argument.rpartition(":")[2] and ":" in argument and not path.exists():
        name, _, columns = argument.rpartition(":")
        path, order = Path(name).expanduser(), columns.split(",")
    rows, stated = read_word_table(path, order)
    if not stated and (example := _backwards(rows, tokenizer)):
        raise InputError(
            f"{path} seems to give the lemma first, which would turn {example[0]!r} into "
            f"{example[1]!r}. Say which it is: table:{path}:form,word or table:{path}:word,form."
        )
    return from_rows(tuple(rows), tokenizer, path.name)


def from_rows(
    rows: tuple[tuple[str, str], ...], tokenizer: Tokenizer, name: str = "table"
) -> WordStep:
    forms = dict(reversed(rows))  # a word's first form stands
    ambiguous = {word for word, form in rows if forms[word] != form}
    erased = [word for word, form in reversed(forms.items()) if not form]
    phrases = [word for word in reversed(forms) if len(tokenizer.spellings(word)) > 1]
    notices = [
        f"{name}: {counted(len(words), 'word')} {what}, such as {words[0]!r}."
        for words, what in (
            (sorted(ambiguous), "with several forms took the first"),
            (erased, "with a blank form will be erased"),
            (phrases, "can never match, being more than one word"),
        )
        if words
    ]
    # An entry that is already folded beats its other spellings.
    folded = (
        {tokenizer.fold(w): form for w, form in reversed(rows)} | forms
        if tokenizer.in_place
        else {}
    )
    look_up = partial(_look_up, forms, folded, tokenizer)
    return WordStep(look_up, fingerprint(rows)[:8], forms=rows, notices=tuple(notices))


def _look_up(
    forms: dict[str, str], folded: dict[str, str], tokenizer: Tokenizer, words: list[str]
) -> list[str]:
    def form_of(word: str) -> str:
        same = tokenizer.fold(word)
        return word if folded.get(same, same) == same else folded[same]

    return [forms[word] if word in forms else form_of(word) for word in words]


def _backwards(rows: list[tuple[str, str]], tokenizer: Tokenizer) -> tuple[str, str] | None:
    """An entry that shows it, if most entries lead from a lemma to its inflection."""

    def inflects(lemma: str, word: str) -> bool:
        if irregular := tokenizer.language.irregular_lemma(word):
            return irregular == lemma
        return 0 < len(word) - len(lemma) <= 4 and Prefix.similarity(lemma, word) > len(lemma) / 2

    changed = [(word, form) for word, form in rows if form and word != form]
    backwards = [row for row in changed if inflects(*map(tokenizer.fold, row))]
    words, forms = ({row[side] for row in changed} for side in (0, 1))
    fans_out = len(changed) >= 10 and len(words) < 0.7 * len(forms)
    return (backwards or changed)[0] if fans_out or len(backwards) > len(changed) / 2 else None
