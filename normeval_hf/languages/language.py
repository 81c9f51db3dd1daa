"""What the package can know of a language. This base class is one of which it knows nothing."""

from collections.abc import Container
from typing import ClassVar


class Language:
    has_negators = False
    knows_endings = False
    negating_endings: tuple[str, ...] = ()
    # A negator that is another word before any of these, such as a number before a unit.
    homonyms: ClassVar[dict[str, frozenset[str]]] = {}
    # A word that negates only after any of these, as the t of "don t" does.
    split_negators: ClassVar[dict[str, frozenset[str]]] = {}

    def lower(self, text: str) -> str:
        return text.lower()

    def negates(self, word: str) -> bool:
        """`word` is folded, here and below."""
        return False

    def irregular_lemma(self, word: str) -> str | None:
        """For a listed form whose lemma cannot be told from its spelling."""
        return None

    def bases(self, word: str) -> set[str]:
        """The words of which it could be a plain inflection, and itself."""
        return {word}

    def is_made_from(self, word: str, base: str) -> bool:
        """Whether it looks like a derivative or a compound of the base."""
        return False

    def share_root(self, first: str, second: str) -> bool:
        """Whether they may have one root. This is weak evidence, and not enough by itself."""
        return False

    def stands_alone(self, word: str, vocabulary: Container[str]) -> bool:
        """Whether it only looks inflected: the corpus has it with a further ending."""
        return False
