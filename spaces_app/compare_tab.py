"""The tab in which normalizers are compared on a corpus."""

from functools import partial
from typing import Any

import gradio as gr

from normeval_hf.core.errors import InputError
from normeval_hf.core.progress import Watcher
from normeval_hf.corpus.readers.files import SUFFIXES
from normeval_hf.corpus.reading import Reading
from normeval_hf.normalizers.choose import defaults

from . import comparing, offer, serving
from .comparing import Compared, Upload
from .pane import PRIVATE, QUIET, Pane, message, when_changed
from .upload_form import UploadForm, reading_of

UPLOADED = "your upload"
_EXAMPLES = {
    "Bangla example": ("bn", ["bangla-light", "bangla-light+repair", "truncate:4"]),
    "English example": ("en", ["snowball", "simplemma", "snowball+repair", "truncate:4"]),
}
_LIMITS = (
    "The sample is model-written and model-labelled, for demonstration only. "
    f"Uploads: up to {serving.MAX_UPLOAD_MB} MB, {serving.MAX_ROWS:,} rows and "
    f"{serving.MAX_ROW_CHARACTERS:,} characters a row; deleted after an hour. IRS and MPD use "
    f"up to {serving.MODEL_ROWS:,} rows."
)


def _job(watch: Watcher, corpus: str, upload: str | None, *given: Any) -> list[Any]:
    *choices, sheet, header, encoding, text, label, lemma, ready = given
    source: str | Upload = corpus
    if corpus == UPLOADED:
        if not upload:
            raise InputError("Upload a file, or choose a corpus.")
        columns = {"text_column": text, "label_column": label, "lemma_column": lemma}
        source = Upload(upload, reading_of(upload, sheet, header, encoding, **columns), ready or [])
    language, *lists = choices
    report, compared = comparing.run(watch, source, language, *(one or [] for one in lists))
    names = list(compared.recipes)
    best = report.recommendation["normalizer"]
    return [
        report.render("html", page=False),
        gr.Row(visible=True),
        compared.files,
        gr.Dropdown(choices=names, value=best if best in names else next(iter(names), None)),
        gr.File(None, visible=False),
        compared,
    ]


def _for_language(language: str, chosen: list[str], steps: list[str]) -> list[Any]:
    names, own = offer.normalizers(language), offer.steps(language)
    kept = chosen if set(chosen) <= set(names) else defaults(language)
    return [
        gr.CheckboxGroup(choices=names, value=kept),
        gr.Dropdown(choices=own, value=[step for step in steps or () if step in own]),
    ]


def _for_corpus(corpus: str, language: str, *chosen: list[str]) -> list[Any]:
    offer.allow([corpus], [UPLOADED, *offer.corpora()], "corpus")
    languages = offer.LANGUAGES if corpus == UPLOADED else offer.languages(corpus)
    codes = [code for _, code in languages]
    language = language if language in codes else codes[0]
    box = gr.Column(visible=corpus == UPLOADED)
    return [
        gr.Dropdown(choices=languages, value=language),
        language,
        box,
        *_for_language(language, *chosen),
    ]


def _choose(corpus: str, language: str, *chosen: list[str]) -> list[Any]:
    return [corpus, corpus, *_for_corpus(corpus, language, *chosen)]


def build(page: gr.Blocks) -> None:
    first_language, first_names = _EXAMPLES["Bangla example"]
    with gr.Row():
        with gr.Column(min_width=300):
            with gr.Row():
                corpora = [*offer.corpora(), UPLOADED]
                corpus = gr.Dropdown(corpora, value="sample", label="Corpus", min_width=120)
                language = gr.Dropdown(
                    offer.LANGUAGES, value=first_language, label="Language", min_width=120
                )
            upload = gr.File(label="Or upload your own", file_types=list(SUFFIXES), height=150)
        with gr.Column(min_width=300):
            every = offer.of_any_language(offer.normalizers)
            normalizers = gr.CheckboxGroup(every, value=first_names, label="Normalizers")
            steps = gr.Dropdown(
                offer.of_any_language(offer.steps),
                value=[],
                multiselect=True,
                max_choices=serving.MAX_STEPS,
                label="And a pipeline of your own",
                info="Its steps run in the order in which you pick them.",
            )
            extras = gr.CheckboxGroup(list(comparing.EXTRAS), value=[], label="Also")
            with gr.Accordion("Metrics", open=False):
                metrics = gr.CheckboxGroup(
                    offer.METRICS, value=offer.METRICS, label="Where the corpus allows"
                )
    form = UploadForm()
    with gr.Row():
        start = gr.Button("Compare", variant="primary", scale=2, min_width=160)
        stop = gr.Button("Stop", min_width=70)
        buttons = [gr.Button(name, min_width=120) for name in _EXAMPLES]
    gr.Markdown(f"<small>{_LIMITS}</small>")
    pane = Pane("compare", page)
    with pane.box:
        downloads = _downloads(pane)
        result = pane.result()

    chosen = [language, normalizers, steps]
    read = [form.sheet, form.header, form.encoding, form.text, form.label, form.lemma, form.ready]
    on = pane.answers(_job, [corpus, upload, *chosen, metrics, extras, *read], [result, *downloads])
    on(start.click)
    pane.stop_on(stop)
    form.follow(upload)
    last_language = when_changed(language, _for_language, chosen[1:], chosen[1:])
    follow = [language, last_language, form.box, normalizers, steps]
    last_corpus = when_changed(corpus, _for_corpus, chosen, follow)
    follow = [corpus, last_corpus, *follow]
    upload.upload(serving.plain_errors(partial(_choose, UPLOADED)), chosen, follow, **QUIET)
    page.load(partial(_choose, "sample", first_language, first_names, []), None, follow, **QUIET)
    for button, example in zip(buttons, _EXAMPLES.values(), strict=True):
        on(button.click(partial(_choose, "sample", *example, []), None, follow, **QUIET).then)
    inputs = [
        corpus,
        upload,
        language,
        normalizers,
        metrics,
        form.sheet,
        form.text,
        form.label,
        form.ready,
    ]
    pane.endpoint(_endpoint(pane), inputs, [result, downloads[1]])


def _downloads(pane: Pane) -> list[Any]:
    with gr.Row(visible=False) as row:
        files = gr.File(label="The report", interactive=False, elem_id="report-files")
        with gr.Column():
            name = gr.Dropdown(
                label="Normalizer to take", allow_custom_value=True, interactive=True
            )
            take = gr.Button("Get it, and your file normalized", size="sm")
            shipped = gr.File(label="Yours to use", interactive=False, visible=False)
    compared = gr.State(time_to_live=serving.KEPT_SECONDS)

    def ship(own: Compared | None, chosen: str) -> list[Any]:
        try:
            if own is None:
                raise InputError("That comparison has been deleted. Compare again.")
            return ["", gr.File(serving.in_plain_words(comparing.ship)(own, chosen), visible=True)]
        except InputError as error:
            return [message(str(error)), gr.File(None, visible=False)]

    take.click(ship, [compared, name], [pane.status, shipped], **PRIVATE)
    return [row, files, name, shipped, compared]


def _endpoint(pane: Pane) -> Any:
    @serving.plain_errors
    def compare(
        corpus: str,
        upload: str | None,
        language: str,
        normalizers: list[str],
        metrics: list[str],
        sheet: str | None = None,
        text_column: str | None = None,
        label_column: str | None = None,
        ready_columns: list[str] | None = None,
    ) -> tuple[str, gr.File]:
        reading = Reading(text_column or None, label_column or None, sheet=sheet or None)
        source = Upload(upload, reading, ready_columns or []) if upload else corpus
        with pane.turns.take(object()):
            report, compared = comparing.run(None, source, language, normalizers, [], metrics, [])
        return report.render("html", page=False), gr.File(compared.files)

    return compare
