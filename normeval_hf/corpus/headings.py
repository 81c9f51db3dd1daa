"""The names of columns, and reading a column as texts."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from normeval_hf.core.errors import InputError
from normeval_hf.corpus.columns import as_texts

TEXT_NAMES = (
    "text", "texts", "sentence", "sentences", "original", "review", "reviews", "reviewtext",
    "comment", "comments", "content", "document", "tweet", "message", "body", "utterance", "বাক্য",
)  # fmt: skip
LABEL_NAMES = (
    "label", "labels", "class", "category", "target", "sentiment", "polarity", "intent", "topic",
    "emotion", "rating", "stars", "শ্রেণি", "শ্রেণী", "লেবেল", "বিভাগ", "অনুভূতি",
)  # fmt: skip
WORD_NAMES = ("word", "words", "token", "tokens", "form")
LEMMA_NAMES = ("lemmas", "lemma", "goldlemmas", "goldlemma")
TAG_NAMES = ("upos", "pos", "postag", "postags", "partofspeech", "tag", "tags", "xpos")
SPLIT_NAMES = ("train", "training", "test", "testing", "dev", "val", "valid", "validation", "eval")
FOLDER = "folder"  # the column that a folder's subfolders give
_SPACE = pa.scalar(" ", pa.large_string())


def key(name: str) -> str:
    """Headers match whatever their case and spacing."""
    return re.sub(r"[\s_\ufeff\u200b-]+", "", unicodedata.normalize("NFC", name)).casefold()


def known_names(wanted: Iterable[str]) -> set[str]:
    """The keys that mark a row as the header."""
    return {*TEXT_NAMES, *LABEL_NAMES, *WORD_NAMES, *LEMMA_NAMES, *map(key, wanted)}


def listed(table: pa.Table) -> str:
    names = [repr(name[:40]) for name in table.column_names]
    return ", ".join([*names[:30], "…"] if len(names) > 30 else names)


def find_column(table: pa.Table, wanted: object) -> str:
    """By its name or, if no column has that name, by its number, counted from 1."""
    name = str(wanted)
    matches = [name] if name in table.column_names else called(table, [key(name)])
    if not matches and name.isdecimal() and 1 <= int(name) <= table.num_columns:
        return str(table.column_names[int(name) - 1])
    if len(matches) != 1:
        problem = "Several columns match" if matches else "There is no column"
        raise InputError(f"{problem} {name!r}. The columns are: {listed(table)}.")
    return matches[0]


def has(table: pa.Table, name: str) -> bool:
    return bool(called(table, [key(name)]))


def called(table: pa.Table, keys: Collection[str]) -> list[str]:
    # A repeated header was given its position, "text (3)", and is as good a match as the first.
    return [name for name in table.column_names if key(re.sub(r" \(\d+\)$", "", name)) in keys]


def first_called(table: pa.Table, keys: Iterable[str]) -> str | None:
    """The column with the earliest of these keys."""
    return next((name for wanted in keys for name in called(table, [wanted])), None)


def is_list(kind: pa.DataType) -> bool:
    return isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def texts_of(table: pa.Table, name: str) -> pa.ChunkedArray:
    """An empty cell is an empty text, and a list of words is those words."""
    column = table[name]
    try:
        if is_list(column.type):
            column = pa.chunked_array(map(_joined_items, column.chunks), pa.large_string())
        return as_texts(pc.fill_null(column.cast(pa.large_string()), ""), f"column {name!r}")
    except pa.ArrowException:
        if pa.types.is_struct(column.type):
            raise InputError(
                f"The column {name!r} holds objects or mixed values, not text. Save the text "
                "under a key of its own, as pandas.json_normalize does."
            ) from None
        raise InputError(f"The column {name!r} holds {str(column.type)[:40]}, not text.") from None


def _joined_items(lists: pa.Array) -> pa.Array:
    if pa.types.is_primitive(lists.type.value_type) and lists.type.value_type != pa.null():
        raise pa.ArrowTypeError  # such as token ids, which would cast to text
    lists = lists.cast(pa.large_list(pa.large_string()))
    offsets = np.concatenate([[0], pc.fill_null(lists.value_lengths(), 0).to_numpy().cumsum()])
    whole = pa.LargeListArray.from_arrays(offsets, pc.fill_null(lists.flatten(), ""))
    return pc.binary_join(whole, _SPACE)


def titled_texts(table: pa.Table, columns: Mapping[str, str]) -> pa.ChunkedArray:
    """The texts, each after its title if a column has that role."""
    texts = texts_of(table, columns["text"])
    if "title" not in columns:
        return texts
    titles = texts_of(table, columns["title"])
    return pc.utf8_trim_whitespace(pc.binary_join_element_wise(titles, texts, _SPACE))
