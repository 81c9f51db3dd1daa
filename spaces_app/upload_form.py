"""The choices that an upload brings. The run reads the file as the preview shows it."""

from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import gradio as gr

from normeval_hf.core.errors import InputError
from normeval_hf.corpus.readers.files import WORKBOOK_SUFFIXES, applicable
from normeval_hf.corpus.readers.workbook import sheet_titles
from normeval_hf.corpus.reading import Hints, Reading, Sheet
from normeval_hf.corpus.roles import find_roles

from . import offer, serving
from .comparing import Upload
from .pane import QUIET, message, when_changed
from .preview import preview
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
FOUND = "found by itself"
NO_HEADER = "no header"
_HEADERS: dict[str, int | bool | None] = {FOUND: None, NO_HEADER: False}
_HEADERS |= {f"row {number}": number for number in range(1, 21)}
KINDS = {FOUND: None, "classes": "classes", "several labels": "multi-label", "numbers": "numbers"}
_SHEETS_TRIED = 10


class Choices(NamedTuple):
    """The form's controls, or their values."""

    sheet: Any
    header: Any
    encoding: Any
    text: Any
    label: Any
    flags: Any  # 0/1 columns, which take the place of `label`
    lemma: Any
    ready: Any
    kind: Any

    def file_reading(self, upload: str) -> Reading:
        """No column is named here, as that could move the header."""
        stated = Hints(
            header=_HEADERS.get(self.header), sheet=self.sheet or None, encoding=self.encoding
        )
        hints = applicable(stated, Path(upload))
        return Reading(header=hints.header, sheet=hints.sheet, encoding=hints.encoding)

    def reading(self, upload: str, previewed: Sheet) -> Reading:
        """With the preview's header. A column that is not chosen is not used."""
        return replace(
            self.file_reading(upload),
            header=previewed.format.header if previewed.format else None,
            text_column=self.text or None,
            label_column=self.flags or _chosen(self.label) or False,
            lemma_column=_chosen(self.lemma) or False,
        )

    def roles(self) -> dict[str, str]:
        """By the name of each chosen column."""
        labels = dict.fromkeys(self.flags or [self.label], "label")
        roles = {self.text: "text", **labels, self.lemma: "lemma"}
        return roles | dict.fromkeys(self.ready or (), "normalized")


def _chosen(column: str | None) -> str | None:
    return None if column == NONE else column


def upload_of(path: str, choices: Choices) -> Upload:
    offer.allow([choices.kind], KINDS, "kind of label")
    reading = choices.reading(path, read_upload(path, choices.file_reading(path)))
    return Upload(path, reading, choices.ready or [], KINDS[choices.kind])


def _menu(label: str, choices: list[Any]) -> gr.Dropdown:
    first = choices[0][1] if isinstance(choices[0], tuple) else choices[0]
    return gr.Dropdown(choices, value=first, label=label, interactive=True, min_width=175)


def _of_the_file(label: str, several: bool = False) -> gr.Dropdown:
    """Its choices come with the file."""
    return gr.Dropdown(
        label=label, multiselect=several, allow_custom_value=True, interactive=True, min_width=175
    )


class UploadForm:
    def __init__(self) -> None:
        with gr.Column(visible=False) as self.box:
            self._preview = gr.HTML(elem_id="preview", apply_default_css=False, padding=False)
            with gr.Row():
                self.controls = Choices(
                    sheet=_of_the_file("Sheet"),
                    header=_menu("Header row", list(_HEADERS)),
                    encoding=_menu("Encoding", _ENCODINGS),
                    text=_of_the_file("Text column"),
                    label=_of_the_file("Label column"),
                    kind=_menu("Kind of label", list(KINDS)),
                    flags=_of_the_file("Or 0/1 label columns", several=True),
                    lemma=_of_the_file("Lemma column"),
                    ready=_of_the_file("Already normalized columns", several=True),
                )

    def follow(self, upload: gr.File) -> None:
        form = self.controls
        columns = [form.text, form.label, form.flags, form.lemma, form.ready]
        outputs = [self._preview, *columns]
        of_file = [form.sheet, form.header, form.encoding]
        last_values = [
            when_changed(
                control,
                lambda _, *now: _inspect(now[0], Choices(*now[1:])),
                [upload, *form],
                outputs,
            )
            for control in of_file
        ]
        upload.change(_arrived, upload, [*of_file, *last_values, form.kind, *outputs], **QUIET)
        gr.on(
            [column.input for column in columns], _redrawn, [upload, *form], self._preview, **QUIET
        )


def _fresh(sheet: str | None) -> Choices:
    return Choices(sheet, FOUND, UTF_8, None, NONE, [], NONE, [], FOUND)


def _arrived(upload: str | None) -> list[Any]:
    sheets = []
    with suppress(InputError):  # which the preview then shows
        if upload and upload.lower().endswith(WORKBOOK_SUFFIXES):
            check_size(Path(upload))
            sheets = sheet_titles(Path(upload))
    sheet = _sheet_with_table(str(upload), sheets) if len(sheets) > 1 else None
    choice = gr.Dropdown(choices=sheets, value=sheet, visible=len(sheets) > 1)
    values = [choice, FOUND, UTF_8], [sheet, FOUND, UTF_8], [FOUND], _inspect(upload, _fresh(sheet))
    return list(chain(*values))


def _sheet_with_table(upload: str, sheets: list[str]) -> str:
    """The one that the command would read, or else the one with most cells."""
    with suppress(InputError):
        format = read_upload(upload, Reading()).format
        if format and format.sheet:
            return format.sheet

    def cells(sheet: str) -> int:
        try:
            table = read_upload(upload, Reading(sheet=sheet)).table
        except InputError:
            return 0
        return int(table.num_rows * table.num_columns)

    return max(sheets[:_SHEETS_TRIED], key=cells)


def _inspect(upload: str | None, choices: Choices) -> list[Any]:
    """The preview, and the controls of the columns with a guess for each."""
    names: list[str] = []
    columns: dict[str, str] = {}
    if upload:
        with suppress(InputError):  # which the preview shows
            table = serving.in_plain_words(read_upload)(upload, choices.file_reading(upload)).table
            names, columns = table.column_names, find_roles(table, Reading()).columns
    text, label, lemma = columns.get("text"), columns.get("label", NONE), columns.get("lemma", NONE)
    guessed = choices._replace(text=text, label=label, flags=[], lemma=lemma, ready=[])
    remark = "The columns were guessed; change them below." if text and len(names) > 1 else ""
    return [
        _preview(upload, guessed, remark),
        gr.Dropdown(choices=names, value=text),
        gr.Dropdown(choices=[NONE, *names], value=label),
        gr.Dropdown(choices=names, value=[]),
        gr.Dropdown(choices=[NONE, *names], value=lemma),
        gr.Dropdown(choices=names, value=[]),
    ]


def _redrawn(upload: str | None, *values: Any) -> str:
    return _preview(upload, Choices(*values))


def _preview(upload: str | None, choices: Choices, remark: str = "") -> str:
    if not upload:
        return ""
    try:
        sheet = serving.in_plain_words(read_upload)(upload, choices.file_reading(upload))
        return serving.in_plain_words(preview)(sheet, Path(upload).name, choices.roles(), remark)
    except InputError as error:
        return message(str(error))
