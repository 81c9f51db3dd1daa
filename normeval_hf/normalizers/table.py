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
    path = Path(argument).expanduser()
    order = None
    file, colon, columns = argument.rpartition(":")
    if colon and "," in columns and not path.exists():
        path = Path(file).expanduser()
        order = columns.split(",")
    rows, order_is_stated = read_word_table(path, order)
    if not order_is_stated and (example := _backwards_entry(rows, tokenizer)):
        raise InputError(
            f"{path} seems to give the lemma first, which would turn {example[0]!r} into "
            f"{example[1]!r}. Say which it is: table:{path}:form,word or table:{path}:word,form."
        )
    return from_rows(tuple(rows), tokenizer, path.name)


def from_rows(
    rows: tuple[tuple[str, str], ...], tokenizer: Tokenizer, name: str = "table"
) -> WordStep:
    forms = dict(reversed(rows))  # a word's first form stands
    folded = {}
    if tokenizer.in_place:
        folded = {tokenizer.fold(word): form for word, form in reversed(rows)}
        folded.update(forms)  # an entry that is already folded beats its other spellings
    look_up = partial(_look_up, forms, folded, tokenizer)
    notices = _notices(name, rows, forms, tokenizer)
    return WordStep(look_up, fingerprint(rows)[:8], forms=rows, notices=notices)


def _notices(
    name: str, rows: tuple[tuple[str, str], ...], forms: dict[str, str], tokenizer: Tokenizer
) -> tuple[str, ...]:
    ambiguous = sorted({word for word, form in rows if forms[word] != form})
    erased = [word for word in reversed(forms) if not forms[word]]
    phrases = [word for word in reversed(forms) if len(tokenizer.spellings(word)) > 1]
    problems = {
        "with several forms took the first": ambiguous,
        "with a blank form will be erased": erased,
        "can never match, being more than one word": phrases,
    }
    return tuple(
        f"{name}: {counted(len(words), 'word')} {problem}, such as {words[0]!r}."
        for problem, words in problems.items()
        if words
    )


def _look_up(
    forms: dict[str, str], folded: dict[str, str], tokenizer: Tokenizer, words: list[str]
) -> list[str]:
    def form_of(word: str) -> str:
        if word in forms:
            return forms[word]
        key = tokenizer.fold(word)
        form = folded.get(key, key)
        return word if form == key else form  # an unchanged word keeps its spelling

    return list(map(form_of, words))


def _backwards_entry(rows: list[tuple[str, str]], tokenizer: Tokenizer) -> tuple[str, str] | None:
    """If the table seems to lead from lemmas to their inflections, an entry that shows it."""
    changed = [(word, form) for word, form in rows if form and word != form]
    backwards = [(word, form) for word, form in changed if _inflects(word, form, tokenizer)]
    if len(backwards) > len(changed) / 2:
        return backwards[0]
    # A table of lemmas has many words for each form, and one that is backwards has the opposite.
    words = {word for word, _ in changed}
    forms = {form for _, form in changed}
    if len(changed) >= 10 and len(words) < 0.7 * len(forms):
        return (backwards or changed)[0]
    return None


def _inflects(lemma: str, word: str, tokenizer: Tokenizer) -> bool:
    """Whether the word looks like an inflection of the lemma."""
    lemma = tokenizer.fold(lemma)
    word = tokenizer.fold(word)
    if irregular := tokenizer.language.irregular_lemma(word):
        return irregular == lemma
    added_letters = len(word) - len(lemma)
    return 0 < added_letters <= 4 and Prefix.similarity(lemma, word) > len(lemma) / 2
