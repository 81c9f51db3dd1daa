"""What a word is, and when two words are the same."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache

import regex

from normeval_hf.core.errors import InputError, cause
from normeval_hf.core.options import Options
from normeval_hf.languages import language_of

_LETTER = r"[\p{L}\p{M}\p{Nd}\u055a-\u055c\u055e\u05f3]"  # with Armenian's and Hebrew's signs
# The soft hyphen, joiners, direction marks and their like.
_UNSEEN = "\u00ad\u061c\u180e\u200c-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u206f\ufeff"
_ALPHABETIC = r"[\p{WB=ALetter}\p{WB=Hebrew_Letter}]"
# The marks that stay inside a word are those of Unicode's word rules (UAX #29), and 11:00's colon.
_INSIDE = (
    rf"['’]|[{_UNSEEN}_]+"
    rf"|[\p{{WB=MidLetter}}\p{{WB=MidNumLet}}](?<={_ALPHABETIC}\p{{M}}*.)(?={_ALPHABETIC})"
    r"|[:\p{WB=MidNum}\p{WB=MidNumLet}](?<=\d.)(?=\d)"
    r'|"(?<=\p{WB=Hebrew_Letter}.)(?=\p{WB=Hebrew_Letter})'
)
_PICTURE = r"\p{Extended_Pictographic}[\p{Emoji_Modifier}\ufe0e\ufe0f\U000e0020-\U000e007f]*"
# A URL, an email address, or an @mention.
NOT_A_WORD = (
    r"(?i:https?://|ftp://|www\.)\S+"
    r"|[A-Za-z0-9][A-Za-z0-9._%+-]{0,63}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]+)+"
    rf"|(?<!{_LETTER})@(?:{_LETTER}|_)+"
)
# An emoji (a joined sequence, a flag or a keycap), or letters with the marks inside them.
_WORD = (
    rf"{_PICTURE}(?:\u200d{_PICTURE})*|\p{{Regional_Indicator}}{{2}}|[#*]\ufe0f?\u20e3"
    rf"|(?![\ufe0e\ufe0f]){_LETTER}+(?:(?:{_INSIDE}){_LETTER}+)*[\u200c\u200d]*"
)
# (*SKIP)(*FAIL) passes over all that NOT_A_WORD matched.
# No match crosses white space, so a text can be cut at spaces and each distinct chunk read once.
WORD = regex.compile(rf"(?:{NOT_A_WORD})(*SKIP)(*FAIL)|{_WORD}")
_EXACT = regex.compile(rf"{NOT_A_WORD}|{_WORD}|\S")
_INVISIBLE = re.compile(f"[{_UNSEEN}]")
# Most chunks are one word, with at most a closing sign, and need none of the above.
_PLAIN = re.compile(r"([a-zA-Z\u0981-\u09e3]+)[.,!?।]?").fullmatch
_NOT_A_LETTER = regex.compile(r"[^\p{L}\p{M}\p{Nd}\p{Extended_Pictographic}]+")
EDGE = r"(?:(?<![\w\p{M}])|(?![\w\p{M}]))"  # not between two letters
has_letter = regex.compile(r"\p{L}").search


def words_of(text: str) -> list[str]:
    return [plain[1]] if (plain := _PLAIN(text)) else WORD.findall(text)


_SPELLINGS: dict[str, Callable[[str], list[str]]] = {
    "words": words_of,
    "exact": _EXACT.findall,
    "whitespace": str.split,
}


class Tokenizer:
    def __init__(self, options: Options) -> None:
        self.rule: str | Callable[[str], Iterable[str]] = options.tokenizer
        self.language = language_of(options.language, options.script)
        self.folds = self.rule == "words"
        self.in_place = self.rule in ("words", "exact")  # a tool gets the words, not every token

    def spellings(self, text: str) -> list[str]:
        """Its words as they are written."""
        if isinstance(self.rule, str):
            return _SPELLINGS[self.rule](text)
        try:
            tokens = self.rule(text)
            is_mapping = hasattr(tokens, "keys")  # as a transformers tokenizer returns
            if isinstance(tokens, str) or is_mapping or not isinstance(tokens, Iterable):
                raise TypeError(f"it returned {type(tokens).__name__}, not a list of strings")
            return [token for token in tokens if str.strip(token)]  # raises for a non-string
        except Exception as error:
            raise InputError(f"tokenizer failed on {text[:60]!r}: {cause(error)}.") from error

    def words(self, text: str) -> list[str]:
        """Its words as they are counted."""
        spellings = self.spellings(text)
        return list(map(self.fold, spellings)) if self.folds else spellings

    def words_in_chunks(self, chunks: list[str]) -> tuple[list[str], list[int]]:
        """All their words, and how many each has. A function's tokens are words already."""
        if callable(self.rule):
            return chunks, [1] * len(chunks)
        words: list[str] = []
        sizes = []
        # One flat list, because a list for each chunk would set off the garbage collector.
        for chunk_words in map(_SPELLINGS[self.rule], chunks):
            words += chunk_words
            sizes.append(len(chunk_words))
        if self.folds:
            words = list(map(self.fold, words))
        return words, sizes

    def fold(self, word: str) -> str:
        """Only for telling which words are the same; no tool is given a folded word."""
        word = self.language.lower(word)
        if word.isascii():
            return word
        if not word.isprintable():
            word = _INVISIBLE.sub("", word)
        return unicodedata.normalize("NFC", word.replace("’", "'"))


def bare(text: str) -> str:
    """The text without case, punctuation or spaces."""
    letters = plain[1] if (plain := _PLAIN(text)) else _NOT_A_LETTER.sub("", text)
    return unicodedata.normalize("NFC", letters.lower())


def words(text: str, language: str | None = None) -> list[str]:
    """The words that are scored, in lower-case NFC. It is an `analyzer` for scikit-learn."""
    if not isinstance(text, str):
        raise InputError(f"words takes one text, not {repr(text)[:60]}.")
    return _default_tokenizer(language).words(text)


@cache
def _default_tokenizer(language: str | None) -> Tokenizer:
    return Tokenizer(Options.of(language=language))
