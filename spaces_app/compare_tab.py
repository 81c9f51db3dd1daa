"""The tab in which normalizers are compared on a corpus."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr
import pyarrow as pa

from normeval_hf import compare
from normeval_hf.core import catalog
from normeval_hf.core.errors import InputError
from normeval_hf.core.progress import Step
from normeval_hf.corpus import headings
from normeval_hf.corpus.labels import as_labels, labels_of
from normeval_hf.corpus.readers.files import SUFFIXES
from normeval_hf.corpus.readers.workbook import open_sheets
from normeval_hf.normalizers.choose import defaults
from normeval_hf.report.document import SUFFIXES as FORMATS
from normeval_hf.report.report import Report
from normeval_hf.scoring import metric

from . import offer, serving
from .uploads import read_upload

_EXAMPLES = {
    "Bangla example": ("bn", ["bangla-light", "truncate:4"]),
    "English example": ("en", ["snowball", "simplemma", "truncate:4"]),
}
_LIMITS = (
    f"Uploads: up to {serving.MAX_UPLOAD_MB} MB, {serving.MAX_ROWS:,} rows and "
    f"{serving.MAX_ROW_CHARACTERS:,} characters a row; deleted after an hour. IRS and MPD use "
    f"up to {serving.MODEL_ROWS:,} rows. {serving.MAX_QUEUE} requests can wait."
)


@contextmanager
def _without_server_paths(upload: str | None) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(
            str(error).replace(f"{Path(upload).parent}/", "") if upload else str(error)
        ) from None


def _sheet(upload: str, chosen: str | None) -> str | None:
    return chosen or None if upload.lower().endswith(".xlsx") else None


@serving.plain_errors
def run(
    corpus: str,
    upload: str | None,
    language: str,
    normalizers: list[str],
    metrics: list[str],
    sheet: str | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    ready_columns: list[str] | None = None,
    progress: gr.Progress = gr.Progress(),  # noqa: B008 (Gradio looks for this default)
) -> tuple[str, gr.File]:
    offer.allow(normalizers, offer.normalizers(language), "normalizer")
    offer.allow([corpus], catalog.corpus_names(), "corpus")
    if not (metrics and (normalizers or (upload and ready_columns))):
        raise InputError("Choose at least one normalizer and one metric.")
    settings: dict[str, Any] = {"language": language, "max_rows": serving.MODEL_ROWS, "workers": 2}
    # With every box ticked, metrics that the corpus cannot give are passed over in silence.
    settings["metrics"] = None if set(metrics) == set(catalog.metric_names()) else metrics

    def watch(step: Step) -> None:
        progress((step.done, step.total), f"{step.title} {step.time_left()}")

    with _without_server_paths(upload):
        if upload:
            settings |= {
                "sheet": _sheet(upload, sheet),
                "text_column": text_column or None,
                "label_column": label_column or None,
            }
            settings["max_rows"] = _model_rows(
                read_upload(upload, settings["sheet"]), text_column, label_column
            )
            normalizers = [*normalizers, *(f"column:{name}" for name in ready_columns or ())]
        report = compare(
            Path(upload) if upload else corpus, normalizers, progress=watch, **settings
        )
    return report.render("html", page=False), gr.File(_downloads(report), visible=True)


def _model_rows(table: pa.Table, text_column: str | None, label_column: str | None) -> int:
    text = headings.find_column(table, text_column) if text_column else headings.text_column(table)
    label = (
        headings.find_column(table, label_column)
        if label_column
        else headings.label_column(table, [text])
    )
    if label and len(as_labels(labels_of(table, label), "labels").names) > serving.MAX_CLASSES:
        raise InputError(
            f"The column {label!r} is over this page's limit of {serving.MAX_CLASSES} classes."
        )
    characters = sum(map(len, headings.texts_of(table, text).to_pylist())) / table.num_rows
    return min(serving.MODEL_ROWS, int(serving.MODEL_CHARACTERS / max(characters, 1)))


def _downloads(report: Report) -> list[str]:
    """Under a name that cannot be guessed, in the cache that Gradio serves and clears."""
    folder = Path(gr.utils.get_upload_folder(), secrets.token_hex(32))
    folder.mkdir(parents=True)
    paths = [folder / f"report{suffix}" for suffix in FORMATS]
    for path in paths:
        report.save(path)
    return list(map(str, paths))


@serving.plain_errors
def _inspect(upload: str | None, sheet: str | None = None) -> tuple[Any, ...]:
    """The choices that an upload brings."""
    sheets, names, text, label = [], [], None, None
    if upload:
        with _without_server_paths(upload):
            if upload.lower().endswith(".xlsx"):
                with open_sheets(Path(upload)) as book:
                    sheets = list(book)
            sheet = sheet if sheet in sheets else next(iter(sheets), None)
            can_pick_another = len(sheets) > 1
            with suppress(InputError) if can_pick_another else nullcontext():
                table = read_upload(upload, sheet)
                names = table.column_names
                with suppress(InputError):
                    text = headings.text_column(table)
                    label = headings.label_column(table, [text])
    return (
        gr.Column(visible=bool(upload)),
        gr.Dropdown(choices=sheets, value=sheet if sheets else None, visible=len(sheets) > 1),
        gr.Dropdown(choices=names, value=text),
        gr.Dropdown(choices=names, value=label),
        gr.Dropdown(choices=names, value=[]),
    )


@serving.plain_errors
def _for_language(language: str) -> gr.CheckboxGroup:
    return gr.CheckboxGroup(choices=offer.normalizers(language), value=defaults(language))


def _fill(code: str, names: list[str]) -> tuple[object, ...]:
    return "sample", None, code, gr.CheckboxGroup(choices=offer.normalizers(code), value=names)


def build(page: gr.Blocks) -> None:
    every_metric = metric.in_order(catalog.metric_names())
    with gr.Row():
        with gr.Column(min_width=300):
            with gr.Row():
                corpus = gr.Dropdown(
                    catalog.corpus_names(), value="sample", label="Corpus", min_width=120
                )
                language = gr.Dropdown(offer.LANGUAGES, value="bn", label="Language", min_width=120)
            upload = gr.File(label="Or upload your own", file_types=list(SUFFIXES), height=150)
            with gr.Column(visible=False) as choices, gr.Row():
                sheet, text, label = (
                    gr.Dropdown(
                        label=name, allow_custom_value=True, interactive=True, min_width=120
                    )
                    for name in ("Sheet", "Text column", "Label column")
                )
                ready = gr.Dropdown(
                    label="Already normalized columns", multiselect=True, allow_custom_value=True
                )
        with gr.Column(min_width=300):
            normalizers = gr.CheckboxGroup(
                offer.every_normalizer(), value=_EXAMPLES["Bangla example"][1], label="Normalizers"
            )
            metrics = gr.CheckboxGroup(
                every_metric, value=every_metric, label="Metrics, where the corpus allows"
            )
    with gr.Row():
        start = gr.Button("Compare", variant="primary", scale=2)
        buttons = [gr.Button(name, min_width=120) for name in _EXAMPLES]
    gr.Markdown(f"<small>{_LIMITS}</small>")
    result = gr.HTML(min_height=80, elem_id="compare-result", apply_default_css=False)
    files = gr.File(label="Download the report", visible=False, interactive=False)

    inputs = [corpus, upload, language, normalizers, metrics, sheet, text, label, ready]
    comparing = {
        "fn": run,
        "inputs": inputs,
        "outputs": [result, files],
        "concurrency_id": "compare",
        "show_progress_on": result,
    }
    private = {"api_visibility": "private"}
    start.click(**comparing, api_name="compare")
    upload.change(_inspect, upload, [choices, sheet, text, label, ready], **private)
    sheet.input(_inspect, [upload, sheet], [choices, sheet, text, label, ready], **private)
    language.input(_for_language, language, normalizers, **private)
    page.load(
        lambda: gr.CheckboxGroup(choices=offer.normalizers("bn")), None, normalizers, **private
    )
    for button, example in zip(buttons, _EXAMPLES.values(), strict=True):
        filled = button.click(partial(_fill, *example), None, inputs[:4], **private)
        filled.then(**comparing, **private)
