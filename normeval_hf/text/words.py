"""What a word is, and when two words are the same."""

import re
import unicodedata
from collections.abc import Callable, Iterable

import regex

from normeval_hf.core.errors import InputError, cause

Tokenizer = str | Callable[[str], Iterable[str]]

_LETTER = r"[\p{L}\p{M}\p{Nd}]"
_JOINERS = "\u200c\u200d\u2060\u00ad"
_PICTURE = r"\p{Extended_Pictographic}[\p{Emoji_Modifier}\ufe0e\ufe0f\U000e0020-\U000e007f]*"
_NOT_A_WORD = (
    r"(?i:https?://|ftp://|www\.)\S+"
    r"|[A-Za-z0-9][A-Za-z0-9._%+-]{0,63}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]+)+"
    rf"|(?<!{_LETTER})@(?:{_LETTER}|_)+"
)
_WORD = (
    rf"{_PICTURE}(?:\u200d{_PICTURE})*|\p{{Regional_Indicator}}{{2}}|[#*]\ufe0f?\u20e3"
    rf"|(?![\ufe0e\ufe0f]){_LETTER}+(?:(?:['’]|[{_JOINERS}]+|(?<=\d)[.,:](?=\d)){_LETTER}+)*"
)
# No match crosses white space, so a text can be cut at spaces and each distinct chunk read once.
WORD = regex.compile(rf"(?:{_NOT_A_WORD})(*SKIP)(*FAIL)|{_WORD}")
_JOINER = re.compile(f"[{_JOINERS}]")
_PLAIN = re.compile(r"[a-zA-Z\u0981-\u09e3]+").fullmatch
_NOT_A_LETTER = regex.compile(r"[^\p{L}\p{M}\p{Nd}\p{Extended_Pictographic}]+")
has_letter = regex.compile(r"\p{L}").search


def fold(word: str) -> str:
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFC", _JOINER.sub("", word).replace("’", "'").lower())


def words_in(text: str) -> list[str]:
    if _PLAIN(text):  # most chunks
        return [unicodedata.normalize("NFC", text.lower())]
    return [fold(word) for word in WORD.findall(text)]


def bare(text: str) -> str:
    """The text without case, punctuation or spaces."""
    letters = text if _PLAIN(text) else _NOT_A_LETTER.sub("", text)
    return unicodedata.normalize("NFC", letters.lower())


def tokenize(text: str, tokenizer: Tokenizer) -> list[str]:
    if isinstance(tokenizer, str):
        return words_in(text) if tokenizer == "words" else text.split()
    try:
        tokens = tokenizer(text)
        if isinstance(tokens, str) or not isinstance(tokens, Iterable) or hasattr(tokens, "keys"):
            raise TypeError(f"it returned {type(tokens).__name__}, not a list of strings")
        return [token for token in tokens if str.strip(token)]
    except Exception as error:
        raise InputError(f"tokenizer failed on {text[:60]!r}: {cause(error)}.") from error
