"""What the findings are, as a report keeps them."""

from msgspec import Struct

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
    whitespace_cr: float | None = None
    share: float | None = None


class Findings(Struct, frozen=True):
    negation: Loss
    protected: Loss
    surface: Surface
    frequencies: Frequencies
    lists: dict[str, FindingList]
    kept: dict[str, str] = {}  # by `repair`, and why


class WordTable(Struct, frozen=True):
    word: list[str]
    form: list[str]
    count: list[int]

    def __post_init__(self) -> None:
        if not len(self.word) == len(self.form) == len(self.count):
            raise ValueError("its columns differ in length")
