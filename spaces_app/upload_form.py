"""An upload's preview, and the choices that it brings."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import gradio as gr
import pyarrow as pa

from normeval_hf.core.errors import InputError, counted
from normeval_hf.corpus.readers.files import applicable
from normeval_hf.corpus.readers.workbook import sheet_titles
from normeval_hf.corpus.reading import Hints, Reading, Sheet, reading_line
from normeval_hf.corpus.roles import find_roles
from normeval_hf.report.render.html import render_table
from normeval_hf.report.render.tables import Grid

from . import serving
from .pane import QUIET, message, when_changed
from .uploads import check_size, read_upload

NONE = "(none)"
UTF_8 = "UTF-8"
_ENCODINGS = [
    (UTF_8, UTF_8),
    ("Windows-1252 (Western)", "cp1252"),
    ("Windows-1250 (Central European)", "cp1250"),
    ("Windows-1251 (Cyrillic)", "cp1251"),
    ("Windows-1253 (Greek)", "cp1253"),
    ("Windows-1254 (Turkish)", "cp1254"),
    ("Windows-1256 (Arabic)", "cp1256"),
    ("Mac Roman", "mac-roman"),
]
_HEADERS = {"Found": None, "Names": True, "Data": False}
_PREVIEW_ROWS, _PREVIEW_COLUMNS, _PREVIEW_LETTERS = 4, 8, 70


def reading_of(upload: str, sheet: Any, header: Any, encoding: Any, **columns: Any) -> Reading:
    """A column that is not chosen is not used; the page has shown its guesses."""
    chosen: dict[str, Any] = {}
    for option, column in columns.items():
        if column and column != NONE:
            chosen[option] = column
        elif option != "text_column":
            chosen[option] = False
    stated = Hints(header=_HEADERS.get(header), sheet=sheet or None, encoding=encoding or None)
    hints = applicable(stated, Path(upload))
    return Reading(**chosen, header=hints.header, sheet=hints.sheet, encoding=hints.encoding)


class UploadForm:
    def __init__(self) -> None:
        with gr.Column(visible=False) as self.box:
            self._preview = gr.HTML(elem_id="preview", apply_default_css=False, padding=False)
            with gr.Row():
                self.header = gr.Radio(
                    list(_HEADERS), value="Found", label="First row", min_width=330
                )
                self.encoding = gr.Dropdown(
                    _ENCODINGS, value=UTF_8, label="Encoding", interactive=True, min_width=130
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
        last_sheet = when_changed(
            self.sheet,
            lambda sheet, file, header, encoding: _inspect(file, sheet, header, encoding),
            [upload, self.header, self.encoding],
            outputs,
        )
        last_encoding = when_changed(
            self.encoding,
            lambda encoding, file, sheet, header: _inspect(file, sheet, header, encoding),
            [upload, self.sheet, self.header],
            outputs,
        )
        choices = [upload, self.sheet, self.header, self.encoding]
        self.header.input(_inspect, choices, outputs, **QUIET)
        reset = [self.sheet, last_sheet, self.header, self.encoding, last_encoding]
        upload.change(_arrived, upload, [*reset, *outputs], **QUIET)


def _arrived(upload: str | None) -> list[Any]:
    sheets = []
    with suppress(InputError):  # which the preview then shows
        if upload and upload.lower().endswith(".xlsx"):
            check_size(Path(upload))
            sheets = sheet_titles(Path(upload))
    first = next(iter(sheets), None)
    choice = gr.Dropdown(choices=sheets, value=first, visible=len(sheets) > 1)
    return [choice, first, "Found", UTF_8, UTF_8, *_inspect(upload, first, "Found", UTF_8)]


def _inspect(upload: str | None, sheet: str | None, header: str, encoding: str) -> list[Any]:
    names: list[str] = []
    columns: dict[str, str] = {}
    preview = ""
    try:
        if upload:
            reading = reading_of(upload, sheet, header, encoding)
            read = serving.in_plain_words(read_upload)(upload, reading)
            names, preview = read.table.column_names, _preview(read, Path(upload).name)
            roles = serving.in_plain_words(find_roles)(read.table, reading)
            columns = roles.columns
            serving.in_plain_words(roles.require_text)(read.table)
    except InputError as error:
        preview = message(str(error)) + preview
    return [
        preview,
        gr.Dropdown(choices=names, value=columns.get("text")),
        gr.Dropdown(choices=[NONE, *names], value=columns.get("label", NONE)),
        gr.Dropdown(choices=[NONE, *names], value=columns.get("lemma", NONE)),
        gr.Dropdown(choices=names, value=[]),
    ]


def _preview(sheet: Sheet, name: str) -> str:
    how = " ".join([reading_line(sheet.format, {}), *map(serving.page_words, sheet.notices)])
    return render_table(_head(sheet.table, name)) + message(how, "remark")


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
