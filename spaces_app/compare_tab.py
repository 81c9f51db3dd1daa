"""The tab in which normalizers are compared on a corpus."""

from functools import partial
from typing import Any, NamedTuple

import gradio as gr

from normeval_hf.core.errors import InputError
from normeval_hf.core.progress import Watcher
from normeval_hf.corpus.reading import Reading
from normeval_hf.normalizers.choose import defaults
from normeval_hf.report.render.html import render_in_two

from . import comparing, offer, serving
from .comparing import Compared, Upload
from .pane import PRIVATE, QUIET, Pane, message, when_changed
from .upload_form import Choices, UploadForm, upload_of

UPLOADED = "your upload"
_EXAMPLES = {
    "Bangla example": ("bn", ["bangla-light", "bangla-light+repair", "truncate:4"]),
    "English example": ("en", ["snowball", "simplemma", "snowball+repair", "truncate:4"]),
}
_FIRST_LANGUAGE, _FIRST_NORMALIZERS = _EXAMPLES["Bangla example"]
_LIMITS = (
    "The sample is model-written and model-labelled, for demonstration only. "
    f"Uploads: up to {serving.MAX_UPLOAD_MB} MB, {serving.MAX_ROWS:,} rows and "
    f"{serving.MAX_ROW_CHARACTERS:,} characters in a row. They are deleted after an hour. "
    f"Models see up to {serving.MODEL_ROWS:,} rows."
)


class _Downloads(NamedTuple):
    """The controls that offer a comparison's files, or new values for them."""

    row: Any
    report_files: Any
    normalizer: Any
    shipped_files: Any
    remark: Any
    compared: Any


class _Choices(NamedTuple):
    """The controls that say what to compare, in the order of `_job`'s parameters."""

    corpus: gr.Dropdown
    upload: gr.File
    language: gr.Dropdown
    normalizers: gr.CheckboxGroup
    steps: gr.Dropdown
    metrics: gr.CheckboxGroup
    extras: gr.CheckboxGroup


def _job(
    watch: Watcher,
    corpus: str,
    upload: str | None,
    language: str,
    normalizers: list[str] | None,
    steps: list[str] | None,
    metrics: list[str] | None,
    extras: list[str] | None,
    *form: Any,
) -> list[Any]:
    """The answer, the rest of the report, and a value for each control of `_Downloads`."""
    source: str | Upload = corpus
    if corpus == UPLOADED:
        if not upload:
            raise InputError("Upload a file, or choose a corpus.")
        source = upload_of(upload, Choices(*form))
    report, compared = comparing.run(
        watch, source, language, normalizers or [], steps or [], metrics or [], extras or []
    )
    names = list(compared.recipes)
    preselected = report.recommendation["normalizer"]
    if preselected not in names:
        preselected = None
    downloads = _Downloads(
        row=gr.Row(visible=True),
        report_files=compared.files,
        normalizer=gr.Dropdown(choices=names, value=preselected),
        shipped_files=gr.File(None, visible=False),
        remark="",
        compared=compared,
    )
    return [*render_in_two(report.summary, report.details()), *downloads]


def _for_language(language: str, normalizers: list[str], steps: list[str]) -> list[Any]:
    """The controls of normalizers and of steps, with what the language allows."""
    offered_normalizers = offer.normalizers(language)
    offered_steps = offer.steps(language)
    if not set(normalizers or ()) <= set(offered_normalizers):
        normalizers = defaults(language)
    steps = [step for step in steps or () if step in offered_steps]
    return [
        gr.CheckboxGroup(choices=offered_normalizers, value=normalizers),
        gr.Dropdown(choices=offered_steps, value=steps),
    ]


def _for_corpus(corpus: str, language: str, normalizers: list[str], steps: list[str]) -> list[Any]:
    """The language's control and its last value, the upload form, and what follows a language."""
    offer.allow([corpus], [UPLOADED, *offer.corpora()], "corpus")
    languages = offer.LANGUAGES if corpus == UPLOADED else offer.languages(corpus)
    codes = [code for _, code in languages]
    if language not in codes:
        language = codes[0]
    return [
        gr.Dropdown(choices=languages, value=language),
        language,
        gr.Column(visible=corpus == UPLOADED),
        *_for_language(language, normalizers, steps),
    ]


def _choose(corpus: str, language: str, normalizers: list[str], steps: list[str]) -> list[Any]:
    """The corpus's control and its last value, and what follows a corpus."""
    return [corpus, corpus, *_for_corpus(corpus, language, normalizers, steps)]


def build(page: gr.Blocks) -> None:
    choices = _choices()
    form = UploadForm()
    with gr.Row():
        start = gr.Button("Compare", variant="primary", scale=2, min_width=160)
        stop = gr.Button("Stop", min_width=70)
        buttons = [gr.Button(name, min_width=120) for name in _EXAMPLES]
    gr.Markdown(f"<small>{_LIMITS}</small>")
    pane = Pane("compare", page)
    with pane.box, gr.Column(elem_id="compare-result"):
        answer = gr.HTML(apply_default_css=False, padding=False)
        downloads = _downloads()
        result = gr.HTML(apply_default_css=False, padding=False)

    run_on = pane.answers(_job, [*choices, *form.controls], [answer, result, *downloads])
    run_on(start.click)
    pane.stop_on(stop)
    form.follow(choices.upload)

    set_by_choose = _link(choices, form)
    arrive = partial(_choose, "sample", _FIRST_LANGUAGE, _FIRST_NORMALIZERS, [])
    page.load(arrive, None, set_by_choose, **QUIET)
    for button, (language, normalizers) in zip(buttons, _EXAMPLES.values(), strict=True):
        fill = partial(_choose, "sample", language, normalizers, [])
        run_on(button.click(fill, None, set_by_choose, **QUIET).then)

    api_inputs = [
        choices.corpus,
        choices.upload,
        choices.language,
        choices.normalizers,
        choices.metrics,
        form.controls.sheet,
        form.controls.text,
        form.controls.label,
        form.controls.ready,
    ]
    pane.endpoint(_endpoint(pane), api_inputs, [result, downloads.report_files])


def _choices() -> _Choices:
    with gr.Row():
        with gr.Column(min_width=300):
            with gr.Row():
                corpora = [*offer.corpora(), UPLOADED]
                corpus = gr.Dropdown(corpora, value="sample", label="Corpus", min_width=120)
                language = gr.Dropdown(
                    offer.LANGUAGES, value=_FIRST_LANGUAGE, label="Language", min_width=120
                )
            upload = gr.File(label="Or upload your own", height=150)
        with gr.Column(min_width=300):
            normalizers = gr.CheckboxGroup(
                offer.of_any_language(offer.normalizers),
                value=_FIRST_NORMALIZERS,
                label="Normalizers",
            )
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
    return _Choices(corpus, upload, language, normalizers, steps, metrics, extras)


def _link(choices: _Choices, form: UploadForm) -> list[Any]:
    """An upload sets the corpus, which limits the language, which limits the normalizers.

    Returns the controls that `_choose` sets.
    """
    set_by_language = [choices.normalizers, choices.steps]
    last_language = when_changed(
        choices.language, _for_language, set_by_language, set_by_language, unchecked=True
    )

    current = [choices.language, *set_by_language]
    set_by_corpus = [choices.language, last_language, form.box, *set_by_language]
    last_corpus = when_changed(choices.corpus, _for_corpus, current, set_by_corpus, unchecked=True)

    set_by_choose = [choices.corpus, last_corpus, *set_by_corpus]
    choose_upload = serving.plain_errors(partial(_choose, UPLOADED))
    choices.upload.upload(choose_upload, current, set_by_choose, **QUIET)
    return set_by_choose


def _downloads() -> _Downloads:
    with gr.Row(visible=False) as row:
        files = gr.File(label="The report", interactive=False, elem_id="report-files")
        with gr.Column():
            name = gr.Dropdown(
                label="Normalizer to take", allow_custom_value=True, interactive=True
            )
            take = gr.Button("Get it, and your file normalized", size="sm")
            remark = gr.HTML(elem_id="take-status", padding=False)
            shipped = gr.File(label="Yours to use", interactive=False, visible=False)
    compared = gr.State(time_to_live=serving.KEPT_SECONDS)

    take.click(_ship, [compared, name], [remark, shipped], **PRIVATE)
    name.change(lambda: ("", gr.File(None, visible=False)), None, [remark, shipped], **QUIET)
    return _Downloads(row, files, name, shipped, remark, compared)


def _ship(compared: Compared | None, normalizer: str) -> tuple[str, gr.File]:
    """The status, and the files to take."""
    try:
        if compared is None:
            raise InputError("That comparison has been deleted. Compare again.")
        files, why_no_file = serving.in_plain_words(comparing.ship)(compared, normalizer)
    except InputError as error:
        return message(str(error)), gr.File(None, visible=False)
    return why_no_file and message(why_no_file, "remark"), gr.File(files, visible=True)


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
        with pane.turns.take(visitor=object()):  # no call supersedes another
            report, compared = comparing.run(
                None, source, language, normalizers, steps=[], metrics=metrics, extras=[]
            )
        return report.render("html", page=False), gr.File(compared.files)

    return compare
