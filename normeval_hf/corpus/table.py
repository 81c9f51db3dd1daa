"""From a table to a `Corpus`: which column has which role."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import groupby
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from normeval_hf.core.errors import InputError
from normeval_hf.corpus import headings
from normeval_hf.corpus.columns import has_text, same_length
from normeval_hf.corpus.corpus import Corpus, extras
from normeval_hf.corpus.labels import labels_of

# The columns that hold a normalizer's output, and so are not the text; each by its possible names.
Outputs = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Reading:
    """Which part of a source to read."""

    text_column: str | None = None
    label_column: str | bool | None = None  # False: there is none
    group_column: str | None = None
    lemma_column: str | bool | None = None
    header: bool | None = None
    sheet: str | None = None
    split: str | None = None
    config: str | None = None
    data_dir: Any = None

    @classmethod
    def taken_from(cls, given: dict[str, Any], labels: Any) -> "Reading":
        if labels is not None and given.get("label_column") is None:
            given["label_column"] = False
        if given.get("header") not in (None, True, False):
            raise InputError(f"header must be True or False, not {given['header']!r}.")
        return cls(**{part.name: given.pop(part.name, None) for part in fields(cls)})

    def only(self, kind: str, *allowed: str) -> None:
        for option in fields(self):
            value = getattr(self, option.name)
            stated = value is not None and (value is not False or option.name == "header")
            if stated and not option.name.endswith(allowed):
                raise InputError(f"{option.name} does not apply to {kind}.")

    def columns(self) -> dict[str, str]:
        named = {
            role: getattr(self, f"{role}_column") for role in ("text", "label", "group", "lemma")
        }
        return {
            role: str(one) for role, one in named.items() if one is not None and one is not False
        }


def from_table(
    table: pa.Table,
    name: str,
    reading: Reading,
    outputs: Outputs,
    notices: Sequence[str] = (),
) -> Corpus:
    if not table.num_rows:
        raise InputError("There are no rows to score.")
    taken = [
        headings.find_column(table, next((n for n in names if headings.has(table, n)), names[-1]))
        for names in outputs
    ]
    used, guesses = _roles(table, reading, taken)
    notices = [*notices, *guesses]
    if "lemma" in used and (sentences := _as_sentences(table, used["text"], used["lemma"])):
        notices.append(f"Read a word on each line, in {len(sentences):,} sentences.")
        table = sentences
        used = {role: used[role] for role in ("text", "lemma")}
    given: dict[str, Any] = {}
    if "label" in used:
        given["labels"] = labels_of(table, used["label"])
    if "group" in used:
        given["groups"] = labels_of(table, used["group"])
    if "lemma" in used:
        given["lemmas"] = headings.texts_of(table, used["lemma"])
    if "queries" in table.column_names and "queries" not in used.values():
        cells = (own if isinstance(own, list) else [own] for own in table["queries"].to_pylist())
        asked = [(query, row) for row, own in enumerate(cells) for query in own if query]
        given["queries"], given["relevant"] = [q for q, _ in asked], [row for _, row in asked]
        if "grades" in table.column_names and pa.types.is_nested(table["grades"].type):
            # Then a query is named by each passage that answers it.
            judged: dict[str, dict[int, float]] = defaultdict(dict)
            grades = pc.list_flatten(table["grades"]).to_pylist()
            same_length("grades", len(grades), len(asked))
            for (query, row), grade in zip(asked, grades, strict=True):
                judged[query][row] = grade
            given["queries"], given["relevant"] = list(judged), list(judged.values())
    return Corpus(
        headings.texts_of(table, used["text"]),
        name=name,
        table=table,
        columns=used,
        header=reading.header,
        notices=tuple(notices),
        **extras(given),
    )


def roles_of(table: pa.Table, reading: Reading) -> dict[str, str]:
    return _roles(table, reading, [])[0]


def _roles(
    table: pa.Table, reading: Reading, outputs: list[str]
) -> tuple[dict[str, str], list[str]]:
    named, unlabelled = reading.columns(), reading.label_column is False
    if named.get("label", "").lower() == "none" and not headings.called(table, ["none"]):
        del named["label"]
        unlabelled = True
    used = {role: headings.find_column(table, column) for role, column in named.items()}
    lemmas = [
        one for one in headings.called(table, headings.LEMMA_NAMES) if one not in used.values()
    ]
    if len(lemmas) == 1 and table.num_columns > 1 and reading.lemma_column is not False:
        used.setdefault("lemma", lemmas[0])
    taken = {*used.values(), *outputs}
    used = {"text": used.get("text") or headings.text_column(table, taken)} | used
    notices = []
    if used.get("lemma") in outputs:
        notices.append(
            f"The column {used['lemma']!r} is the gold lemmas too, so it scores perfectly."
        )
    label = (
        "label" not in used
        and not unlabelled
        and headings.label_column(table, {*taken, used["text"]})
    )
    if label:
        used["label"] = label
        if headings.key(label) not in headings.LABEL_NAMES[:2]:
            notices.append(
                f"Guessed that the column {label!r} is the label. If not, choose with "
                "--label-column, which also takes none."
            )
    return used, notices


def _as_sentences(table: pa.Table, text: str, lemma: str) -> pa.Table | None:
    """A word and its lemma on each line, with an empty line after each sentence."""
    words = headings.texts_of(table, text)
    filled = has_text(words)
    if filled.all() or pc.mean(pc.match_substring(words, " ")).as_py() > 0.01:
        return None
    runs = [list(rows) for full, rows in groupby(range(len(filled)), filled.__getitem__) if full]
    flat = [one.name for one in table.schema if not pa.types.is_nested(one.type)]
    columns = {name: headings.texts_of(table, name).to_pylist() for name in flat}
    pairs = zip(columns[text], columns[lemma], strict=True)
    columns[lemma] = [word if own.strip() in ("", "_") else own for word, own in pairs]
    return pa.table(
        {
            name: [" ".join(cells[row] for row in run) for run in runs]
            for name, cells in columns.items()
        }
    )
