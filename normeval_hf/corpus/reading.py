"""What the user says about reading a source, and the record of how it was read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from numbers import Integral
from typing import Any

import pyarrow as pa
from msgspec import Struct

from normeval_hf.core.errors import InputError
from normeval_hf.core.messages import Remedy
from normeval_hf.core.options import comma_separated

_SEPARATOR_NAMES = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}


@dataclass(frozen=True)
class Hints:
    """What the reader of a file is told."""

    names: tuple[str, ...] = ()  # of columns that the user asked for; they mark the header
    is_table: bool = False  # the user asked for a column by its number
    header: bool | int | None = None
    sheet: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Reading:
    """Which part of a source to read, and how."""

    text_column: str | int | None = None
    label_column: str | int | bool | Sequence[str] | None = None  # False: there is none
    group_column: str | int | None = None
    lemma_column: str | int | bool | None = None
    header: bool | int | None = None  # a number is the row of the names, counted from 1
    sheet: str | None = None
    encoding: str | None = None
    split: str | None = None
    config: str | None = None
    data_dir: Any = None

    def __post_init__(self) -> None:
        is_row_number = isinstance(self.header, Integral) and self.header >= 1
        if not (self.header is None or self.header is False or is_row_number):
            raise InputError(
                Remedy("{option} cannot be", "header"),
                f"{self.header!r}. Give the number of a row, counted from 1.",
                Remedy("If there is no header, give {option}.", "header", False),
            )

    @classmethod
    def taken_from(cls, given: dict[str, Any], labels: Any) -> Reading:
        """Takes its own options out of `given`."""
        if labels is not None and given.get("label_column") is None:
            given["label_column"] = False
        return cls(**{option.name: given.pop(option.name, None) for option in fields(cls)})

    def only(self, kind: str, *allowed: str) -> None:
        """Refuses each option that is set and whose name does not end in one of `allowed`."""
        for option in fields(self):
            value = getattr(self, option.name)
            stated = value is not None and (value is not False or option.name == "header")
            if stated and not option.name.endswith(allowed):
                raise InputError(f"{option.name} does not apply to {kind}.")

    def columns(self) -> dict[str, str]:
        """The columns that the user chose, by role. Commas can join several label columns."""
        label = self.label_column
        chosen = {
            "text": self.text_column,
            "label": ",".join(map(str, label)) if isinstance(label, list | tuple) else label,
            "group": self.group_column,
            "lemma": self.lemma_column,
        }
        return {
            role: str(column)
            for role, column in chosen.items()
            if column is not None and column is not False
        }

    def hints(self, more_columns: Iterable[str] = ()) -> Hints:
        chosen = self.columns()
        columns = [*chosen.values(), *comma_separated(chosen.get("label", "")), *more_columns]
        names = tuple(column for column in columns if not column.isdecimal())
        return Hints(names, len(names) < len(columns), self.header, self.sheet, self.encoding)


class Format(Struct, frozen=True, omit_defaults=True):
    """How a file was read."""

    name: str
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header: int | bool | None = None  # its row, counted from 1; False if a table has none

    def described(self) -> str:
        facts = []
        if self.sheet is not None:
            facts.append(f"sheet {self.sheet!r}")
        if self.encoding:
            facts.append(self.encoding)
        if self.separator:
            facts.append(_SEPARATOR_NAMES.get(self.separator, self.separator))
        if self.header:
            facts.append(f"header in row {self.header}")
        elif self.header is False:
            facts.append("no header")
        return f"{self.name} ({', '.join(facts)})" if facts else self.name


@dataclass(frozen=True)
class Sheet:
    """A whole table, and how it was read."""

    table: pa.Table
    format: Format | None = None
    notices: tuple[str, ...] = ()
    # Where the format says which column has a role: the names that this column can have.
    names_by_role: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


def reading_line(format: Format | None, first_row: Mapping[str, str]) -> str:
    """Lets the user see at once that a file was read as they meant it."""
    sentences = []
    if format:
        sentences.append(f"Read as {format.described()}.")
    if first_row:
        cells = ", ".join(f"{role} “{cell}”" for role, cell in first_row.items())
        sentences.append(f"First row: {cells}.")
    return " ".join(sentences)
