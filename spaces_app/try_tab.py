"""The tab in which one text meets one normalizer."""

from functools import partial

import gradio as gr

from normeval_hf import Options, compare, normalize
from normeval_hf.core.errors import InputError
from normeval_hf.findings.results import Example
from normeval_hf.report.render.html import render_change
from normeval_hf.text.alignment.marks import marks
from normeval_hf.text.words import Tokenizer

from . import offer, serving

_METRICS = ["cr", "irs", "ses", "anld"]
_EXAMPLES = {
    "Bangla example": (
        "ছেলেরা বইগুলো পড়েছে, কিন্তু ছেলেটি বইটা পড়েনি। ওরা এখন শহরের লাইব্রেরিতে পড়ছে।",
        "bn",
        "bangla-light",
    ),
    "English example": (
        "The university studies the universe, and its students are studying organs.",
        "en",
        "porter",
    ),
    "Lost negation": (
        "I don't like these batteries, and the chargers aren't working.",
        "en",
        "simplemma",
    ),
}


@serving.plain_errors
def attempt(text: str, language: str, normalizer: str, own: str) -> str:
    text, own = text or "", own or ""
    serving.check_typed(text, own)
    if not text.strip():
        raise InputError("Type some text first.")
    offered = offer.normalizers(language)
    if not own.strip():
        offer.allow([normalizer], offered, "normalizer")
    output = own if own.strip() else normalize([text], normalizer, language=language)[0]
    chosen = {"your output": [own]} if own.strip() else [normalizer]
    report = compare([text], chosen, language=language, metrics=_METRICS)
    changes = marks(text, output, [], None, Tokenizer(Options.of(language=language)))
    return render_change(report.summary, report.details(), [Example(1, text, output, changes)])


@serving.plain_errors
def _for_language(language: str) -> gr.Dropdown:
    names = offer.normalizers(language)
    return gr.Dropdown(choices=names, value=names[0])


def _fill(sentence: str, language: str, name: str) -> tuple[object, ...]:
    return sentence, language, gr.Dropdown(choices=offer.normalizers(language), value=name), ""


def build(page: gr.Blocks) -> None:
    first_text, first_language, first_normalizer = next(iter(_EXAMPLES.values()))
    with gr.Row():
        with gr.Column(scale=2, min_width=300):
            limit = serving.MAX_TYPED_CHARACTERS
            text = gr.Textbox(
                first_text,
                label="Text",
                lines=3,
                max_length=limit,
                info=f"Up to {limit:,} characters.",
            )
            with gr.Row():
                language = gr.Dropdown(
                    offer.LANGUAGES, value=first_language, label="Language", min_width=120
                )
                normalizer = gr.Dropdown(
                    offer.every_normalizer(),
                    value=first_normalizer,
                    label="Normalizer",
                    min_width=120,
                )
            own = gr.Textbox(
                label="Or paste your own normalizer's output", lines=2, max_length=limit
            )
            run = gr.Button("Normalize and score", variant="primary")
            with gr.Row():
                buttons = [gr.Button(name, size="sm", min_width=100) for name in _EXAMPLES]
        with gr.Column(scale=3, min_width=300):
            result = gr.HTML(min_height=120, elem_id="try-result", apply_default_css=False)
    inputs = [text, language, normalizer, own]
    scoring = {"fn": attempt, "inputs": inputs, "outputs": result, "concurrency_id": "try"}
    run.click(**scoring, api_name="try")
    private = {"api_visibility": "private"}
    language.input(_for_language, language, normalizer, **private)
    page.load(
        lambda: gr.Dropdown(choices=offer.normalizers(first_language)), None, normalizer, **private
    )
    for button, example in zip(buttons, _EXAMPLES.values(), strict=True):
        button.click(partial(_fill, *example), None, inputs, **private).then(**scoring, **private)
