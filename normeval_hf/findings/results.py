"""What the findings are, as a report keeps them."""

from msgspec import UNSET, Struct, UnsetType

from normeval_hf.text.alignment.marks import Spans

Frequencies = list[tuple[int, int]]  # rank and count


class Loss(Struct, frozen=True):
    lost: int
    total: int


class Example(Struct, frozen=True):
    row: int  # from 1
    original: str
    normalized: str
    marks: tuple[Spans, Spans]  # of the words concerned, on each side
    of: str = "row"  # or query


class Finding(Struct, frozen=True):
    words: list[str]
    form: str | None
    note: str
    example: Example


class FindingList(Struct, frozen=True):
    title: str
    method: str
    entries: list[Finding]


class Surface(Struct, frozen=True):
    only_surface: bool
    # Only in a report that was saved with them:
    whitespace_cr: float | UnsetType | None = UNSET
    share: float | UnsetType | None = UNSET


class Findings(Struct, frozen=True):
    negation: Loss
    protected: Loss
    surface: Surface
    lists: dict[str, FindingList]
    kept: dict[str, str] = {}  # the words that a step has learned to keep, and why
    frequencies: Frequencies | UnsetType = UNSET  # only in a report that was saved with them


class WordTable(Struct, frozen=True):
    word: list[str]
    form: list[str]
    count: list[int]

    def __post_init__(self) -> None:
        if not len(self.word) == len(self.form) == len(self.count):
            raise ValueError("its columns differ in length")
