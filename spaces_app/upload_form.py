"""An upload's preview, and the choices that it brings."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import gradio as gr
import pyarrow as pa

from normeval_hf.core.errors import InputError, counted
from normeval_hf.corpus.readers.workbook import open_sheets
from normeval_hf.corpus.table import Reading, roles_of
from normeval_hf.report.render.html import render_table
from normeval_hf.report.render.tables import Grid

from . import serving
from .pane import QUIET, message, when_changed
from .uploads import check_size, read_upload

NONE = "(none)"
_HEADERS = {"Found": None, "Names": True, "Data": False}
_PREVIEW_ROWS, _PREVIEW_COLUMNS, _PREVIEW_LETTERS = 4, 8, 70


def reading_of(upload: str, sheet: Any, header: Any, **columns: Any) -> Reading:
    """A column that is not chosen is not used; the page has shown its guesses."""
    suffix = Path(upload).suffix.lower()
    chosen: dict[str, Any] = {
        name: one if one and one != NONE else None for name, one in columns.items()
    }
    chosen |= {name: False for name in columns.keys() - {"text_column"} if not chosen[name]}
    return Reading(
        **chosen,
        header=_HEADERS.get(header) if suffix in (".csv", ".tsv", ".txt", ".xlsx") else None,
        sheet=sheet or None if suffix == ".xlsx" else None,
    )


class UploadForm:
    def __init__(self) -> None:
        with gr.Column(visible=False) as self.box:
            self._preview = gr.HTML(elem_id="preview", apply_default_css=False, padding=False)
            with gr.Row():
                self.header = gr.Radio(
                    list(_HEADERS), value="Found", label="First row", min_width=330
                )
                self.sheet, self.text, self.label, self.lemma = (
                    gr.Dropdown(
                        label=name, allow_custom_value=True, interactive=True, min_width=130
                    )
                    for name in ("Sheet", "Text column", "Label column", "Lemma column")
                )
                self.ready = gr.Dropdown(
                    label="Already normalized columns", multiselect=True, allow_custom_value=True
                )

    def follow(self, upload: gr.File) -> None:
        outputs = [self._preview, self.text, self.label, self.lemma, self.ready]
        last = when_changed(
            self.sheet,
            lambda sheet, file, header: _inspect(file, sheet, header),
            [upload, self.header],
            outputs,
        )
        self.header.input(_inspect, [upload, self.sheet, self.header], outputs, **QUIET)
        upload.change(_arrived, upload, [self.sheet, last, self.header, *outputs], **QUIET)


def _arrived(upload: str | None) -> list[Any]:
    sheets = []
    with suppress(InputError):  # which the preview then shows
        if upload and upload.lower().endswith(".xlsx"):
            check_size(Path(upload))
            with open_sheets(Path(upload)) as book:
                sheets = list(book)
    first = next(iter(sheets), None)
    choice = gr.Dropdown(choices=sheets, value=first, visible=len(sheets) > 1)
    return [choice, first, "Found", *_inspect(upload, first, "Found")]


def _inspect(upload: str | None, sheet: str | None, header: str) -> list[Any]:
    names, used, preview = list[str](), dict[str, str](), ""
    try:
        if upload:
            table = serving.in_plain_words(read_upload)(upload, reading_of(upload, sheet, header))
            names, preview = table.column_names, render_table(_head(table, Path(upload).name))
            used = serving.in_plain_words(roles_of)(table, Reading())
    except InputError as error:
        preview = message(str(error)) + preview
    return [
        preview,
        gr.Dropdown(choices=names, value=used.get("text")),
        *(gr.Dropdown(choices=[NONE, *names], value=used.get(r, NONE)) for r in ("label", "lemma")),
        gr.Dropdown(choices=names, value=[]),
    ]


def _head(table: pa.Table, name: str) -> Grid:
    def short(cell: object) -> str:
        text = "" if cell is None else str(cell)
        return (
            text
            if len(text) <= _PREVIEW_LETTERS
            else f"{text[:_PREVIEW_LETTERS].rpartition(' ')[0]} …"
        )

    head = table.select(table.column_names[:_PREVIEW_COLUMNS]).slice(0, _PREVIEW_ROWS)
    rows = [list(map(short, row.values())) for row in head.to_pylist()]
    return Grid(
        f"{name}: {counted(table.num_rows, 'row')}", head.column_names, rows, head.num_columns
    )
