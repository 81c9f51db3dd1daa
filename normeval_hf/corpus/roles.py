"""Which column of a table is the text, which the label, and which the gold lemmas."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from normeval_hf.core.errors import InputError
from normeval_hf.core.messages import Message, Remedy
from normeval_hf.core.options import comma_separated
from normeval_hf.corpus.headings import (
    FOLDER,
    LABEL_NAMES,
    LEMMA_NAMES,
    SPLIT_NAMES,
    TAG_NAMES,
    TEXT_NAMES,
    WORD_NAMES,
    called,
    find_column,
    first_called,
    has,
    is_list,
    key,
    listed,
    texts_of,
)
from normeval_hf.corpus.reading import Reading

DECIDING_ROWS = 1000  # no later row changes a role, so `apply` need not read the whole file first
# Columns that say where a row came from, or what a model made of it, and not what it is.
_BOOKKEEPING = re.compile(
    r"\b(split|fold|set|subset|partition|batch|shard|id|idx|index|unnamed|source|file|filename|url"
    r"|date|time|timestamp|year|month|day|lang|language|annotator|worker|user|username|version"
    r"|length|count|train|test|pred|predicted|prediction|confidence)\b"
)
_MOST_SHOWN_COLUMNS = 12
_HAS_LETTER = re.compile(r"[^\W\d]").search
_HAS_WORDS = re.compile(r"[^\W\d]\S*\s+\S").search


@dataclass(frozen=True)
class Roles:
    columns: dict[str, str]  # by role; there is no "text" if the user must be asked
    notices: list[str]
    label_columns: list[str]  # "label" has their names, joined

    def require_text(self, table: pa.Table) -> str:
        if "text" not in self.columns:
            choices = _with_first_cells(table) if _is_numbered(table) else listed(table)
            raise InputError(
                "Which column is the text?",
                Remedy("Choose with {option}.", "text_column"),
                f"The columns are: {choices}.",
            )
        return self.columns["text"]


def find_roles(
    table: pa.Table,
    reading: Reading,
    names_by_role: Mapping[str, tuple[str, ...]] | None = None,
    outputs: Collection[str] = (),
) -> Roles:
    """The user's choices come first, then the names that the format gives each role.

    `outputs` are columns of normalized text, which cannot be the text.
    """
    chosen, has_no_label = reading.columns(), reading.label_column is False
    if chosen.get("label", "").lower() == "none" and not called(table, ["none"]):
        del chosen["label"]
        has_no_label = True
    label_columns = _chosen_label_columns(table, chosen.pop("label", None))
    columns = {role: find_column(table, name) for role, name in chosen.items()}
    if label_columns:
        columns["label"] = ",".join(label_columns)
    if "text" not in columns:
        for role, names in (names_by_role or {}).items():
            if name := first_called(table, names):
                columns[role] = name
        if _is_search_corpus(table):
            columns |= {"title": "title", "text": "text"}

    finds_lemmas = "lemma" not in columns and reading.lemma_column is not False
    if finds_lemmas and (lemmas := _lemma_column(table, columns.values())):
        columns["lemma"] = lemmas
        if _is_numbered(table) and "1" not in columns.values():
            columns.setdefault("text", "1")
    tags = first_called(table, TAG_NAMES) if "lemma" in columns else None
    if tags and tags not in columns.values() and _first_texts(table, tags):
        columns["tags"] = tags
    taken = {*columns.values(), *label_columns, *outputs}
    if "text" not in columns and (text := _text_column(table, taken)):
        columns["text"] = text
    notices = []
    if columns.get("lemma") in outputs:
        notices.append(
            f"The column {columns['lemma']!r} is the gold lemmas too, so it scores perfectly."
        )
    finds_label = "label" not in columns and not has_no_label
    if finds_label and (label := _label_column(table, {*columns.values(), *outputs})):
        columns["label"] = label
        if key(label) not in LABEL_NAMES[:2]:
            notices.append(
                Message(
                    f"Guessed that the column {label!r} is the label.",
                    Remedy("Choose another with {option}.", "label_column"),
                    Remedy("If there is no label, say so with {option}.", "label_column", False),
                )
            )
    if "queries" in table.column_names and "queries" not in columns.values():
        columns["queries"] = "queries"
    order = ("title", "text", "label", "group", "lemma", "tags", "queries")
    if "label" in columns and len(label_columns) < 2:
        label_columns = [columns["label"]]
    return Roles({role: columns[role] for role in order if role in columns}, notices, label_columns)


def _chosen_label_columns(table: pa.Table, chosen: str | None) -> list[str]:
    if chosen is None:
        return []
    names = [chosen] if has(table, chosen) else comma_separated(chosen) or [chosen]
    return list(dict.fromkeys(find_column(table, name) for name in names))


def _first_cells(table: pa.Table, name: str) -> list[Any]:
    cells = table[name][:DECIDING_ROWS].to_pylist()
    return [cell for cell in cells if cell is not None and str(cell).strip()]


def _first_texts(table: pa.Table, name: str) -> list[str]:
    kind = table[name].type
    if pa.types.is_primitive(kind) or pa.types.is_nested(kind):
        return []
    return [cell for cell in _first_cells(table, name) if isinstance(cell, str)]


def _is_search_corpus(table: pa.Table) -> bool:
    """By the keys of BEIR and MIRACL, wherever the file stands."""
    names = set(table.column_names)
    return names >= {"title", "text"} and not names.isdisjoint(["_id", "docid"])


def _with_first_cells(table: pa.Table) -> str:
    """Numbers alone do not tell the user which column is which."""
    shown = table.column_names[:_MOST_SHOWN_COLUMNS]
    cells = {name: next(iter(_first_cells(table, name)), "") for name in shown}
    return ", ".join(f"{name} (“{str(cell)[:30]}”)" for name, cell in cells.items())


def _is_numbered(table: pa.Table) -> bool:
    """As the columns of a file without a header are."""
    names = [name for name in table.column_names if name != FOLDER]
    return names == [str(number) for number in range(1, len(names) + 1)]


def _text_column(table: pa.Table, taken: Collection[str]) -> str | None:
    free = [name for name in table.column_names if name not in taken] or table.column_names

    def is_prose(name: str) -> bool:
        texts = _first_texts(table, name)
        return len(set(filter(_HAS_WORDS, texts))) > len(texts) / 4

    for keys in (TEXT_NAMES[:1], TEXT_NAMES, WORD_NAMES):
        if candidates := [name for name in called(table, keys) if name in free]:
            break
    else:
        unlabelled = (name for name in free if key(name) not in (*LABEL_NAMES, FOLDER))
        candidates = [
            name for name in unlabelled if any(map(_HAS_LETTER, _first_texts(table, name)))
        ]
    if len(candidates) > 1:
        candidates = list(filter(is_prose, candidates))
    return candidates[0] if len(candidates) == 1 else None


def _lemma_column(table: pa.Table, taken: Collection[str]) -> str | None:
    named = [name for name in called(table, LEMMA_NAMES) if name not in taken]
    if len(named) == 1 and table.num_columns > 1:
        return named[0]
    if not _is_numbered(table) or "2" in taken:
        return None
    used = [name for name in table.column_names if name != FOLDER and _first_texts(table, name)]
    return "2" if used in (["1", "2"], ["1", "2", "3"]) and _are_words_and_lemmas(table) else None


def _are_words_and_lemmas(table: pa.Table) -> bool:
    """Most lemmas start as their words do, and there are no more lemmas than words."""
    words, lemmas = (texts_of(table[:DECIDING_ROWS], name).to_pylist() for name in ("1", "2"))
    pairs = [(word.split(), lemma.strip()) for word, lemma in zip(words, lemmas, strict=True)]
    alike = sum(len(word) == 1 and word[0][0].lower() == lemma[:1].lower() for word, lemma in pairs)
    return alike > sum(1 for word, _ in pairs if word) / 2 and len(set(lemmas)) <= len(set(words))


def _label_column(table: pa.Table, taken: Collection[str]) -> str | None:
    """The obvious one, if there is one."""
    free = [name for name in table.column_names if name not in taken and _may_label(table, name)]
    partly_named = [name for name in free if set(_words_in(name)) & set(LABEL_NAMES)]
    named_best = called(table, LABEL_NAMES[:2])
    for names in (named_best, called(table, LABEL_NAMES), partly_named, [FOLDER]):
        if candidates := [name for name in names if name in free]:
            return candidates[0] if len(candidates) == 1 else None
    # No name tells an id from a label in a file without a header, so only the values count.
    if _is_numbered(table):
        candidates = [name for name in free if _repeats_values(table, name, times=2)]
    else:
        candidates = [name for name in free if len(free) == 1 and _repeats_values(table, name, 5)]
    return candidates[0] if len(candidates) == 1 else None


def _may_label(table: pa.Table, name: str) -> bool:
    kind = table[name].type
    if key(name) in LABEL_NAMES[:2] and not _first_cells(table, name):
        return True  # or another column would be taken for it, unseen
    is_label_list = is_list(kind) and key(name) in LABEL_NAMES[:2]
    if pa.types.is_temporal(kind) or (pa.types.is_nested(kind) and not is_label_list):
        return False
    if _BOOKKEEPING.search(re.sub(r"\b(label|class|category) id", "", " ".join(_words_in(name)))):
        return False
    return not {key(str(cell)) for cell in _first_cells(table, name)} <= set(SPLIT_NAMES)


def _words_in(name: str) -> list[str]:
    return [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", name)]


def _repeats_values(table: pa.Table, name: str, times: int) -> bool:
    """Whether it has several values, and each so many times on average."""
    cells = _first_cells(table, name)
    return 1 < len(set(cells)) <= len(cells) / times
