"""A row on each line: plain text, and fastText's labelled lines."""

import re
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from normeval_hf.core.errors import InputError
from normeval_hf.corpus.readers.table_file import BLOCK_CHARACTERS, Block, Edits, TextFile
from normeval_hf.corpus.reading import Format, Hints

_PREFIX = "__label__"
_LABELLED = re.compile(rf"\s*{_PREFIX}[^\s,;]+\s[^\t]*|[^\t]*\s{_PREFIX}\S+\s*").fullmatch
_LEADING = re.compile(rf"(?:[ \t]*{_PREFIX}\S+)*[ \t]*").match
_LABELS = re.compile(rf"{_PREFIX}(\S+)").findall


class Lines(TextFile):
    """Only CR and LF end a line, so that parallel files stay aligned."""

    def __init__(self, path: Path, hints: Hints) -> None:
        super().__init__(path, hints)
        self.format = Format("lines of text", self.encoding.name)

    def blocks(self) -> Iterator[Block]:
        with self._opened() as file:
            while text := file.read(BLOCK_CHARACTERS) + file.readline():
                ends = re.findall("\r\n|\r|\n", text) if "\r" in text else None
                if ends:
                    text = text.replace("\r\n", "\n").replace("\r", "\n")
                lines = pc.split_pattern(pa.array([text], pa.large_string()), "\n").flatten()
                is_closed = text.endswith("\n")
                table = pa.table({"text": lines[:-1] if is_closed else lines})
                yield Block(table, (ends, is_closed))

    def _edited_text(self, block: Block, edits: Edits) -> str:
        ends, is_closed = block.raw
        new = pc.replace_substring_regex(edits["text"], "[\r\n]+", " ")
        lines = pc.coalesce(new, block.table["text"]).to_pylist()
        if ends is None:
            text = "\n".join(lines) + ("\n" if is_closed else "")
        else:
            text = "".join(map(str.__add__, lines, [*ends, ""], strict=False))
        if not is_closed and not lines[-1]:  # an erased last line would no longer be a line
            text += ends[-1] if ends else "\n"
        return text


def is_fasttext(lines: list[str]) -> bool:
    labelled = [_PREFIX in line and bool(_LABELLED(line)) for line in lines if line.strip()]
    return bool(labelled) and labelled[0] and sum(labelled) > len(labelled) / 2


class FastText(TextFile):
    """Labels stand before or after the text. A row can have several."""

    def __init__(self, path: Path, hints: Hints) -> None:
        super().__init__(path, hints)
        self.format = Format("fastText lines", self.encoding.name)

    def blocks(self) -> Iterator[Block]:
        number = 0
        with self._opened() as file:
            while lines := file.readlines(BLOCK_CHARACTERS):
                spans = list(map(_text_span, lines))
                texts, labels = [], []
                for line, (start, stop) in zip(lines, spans, strict=True):
                    number += 1
                    if _PREFIX in line[start:stop]:
                        raise InputError(
                            f"{self.path}: line {number} has a label inside its text. Move it to "
                            "the start of the line."
                        )
                    texts.append(line[start:stop])
                    labels.append(_LABELS(line))
                columns = {
                    "text": pa.array(texts, pa.large_string()),
                    "label": pa.array(labels, pa.list_(pa.string())),
                }
                yield Block(pa.table(columns), (lines, spans))

    def _edited_text(self, block: Block, edits: Edits) -> str:
        if edits.keys() != {"text"}:
            raise InputError(f"The labels of {self.path} cannot be normalized, only its text.")
        pieces = []
        for line, (start, stop), new in zip(*block.raw, edits["text"].to_pylist(), strict=True):
            if new is None:
                pieces.append(line)
            else:
                pieces += [line[:start], re.sub("[\r\n]+", " ", new), line[stop:]]
        return "".join(pieces)


def _text_span(line: str) -> tuple[int, int]:
    """What stands between the labels at the start of the line and those at its end."""
    leading = _LEADING(line)
    assert leading is not None
    start, rest = leading.end(), line.rstrip("\r\n")
    while rest.find(_PREFIX, start) >= 0:
        *before, last = rest.rsplit(maxsplit=1)
        if not before or not last.startswith(_PREFIX):
            break
        rest = before[0]
    return start, max(start, len(rest))
