"""The tab in which a few lines meet one normalizer."""

from functools import partial
from typing import Any

import gradio as gr

from normeval_hf import Options, compare, normalize
from normeval_hf.core.errors import InputError, counted
from normeval_hf.core.progress import Watcher
from normeval_hf.findings.results import Example
from normeval_hf.report.render.html import render_change
from normeval_hf.text.alignment.marks import marks
from normeval_hf.text.words import Tokenizer

from . import offer, serving
from .pane import QUIET, Pane, when_changed

OWN = "your own output"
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


def _lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").rstrip("\n").split("\n")


def attempt(
    watch: Watcher | None, text: str, language: str, normalizer: str, own: str
) -> list[str]:
    text, own = text or "", (own or "") if normalizer == OWN else ""
    serving.check_typed(text, own)
    offer.allow([normalizer], _choices(language), "normalizer")
    if not text.strip() or (normalizer == OWN and not own.strip()):
        raise InputError("Paste your normalizer's output." if text.strip() else "Type some text.")
    lines, how = _lines(text), dict[str, Any](language=language, cache=False)
    output = _lines(own) if own else normalize(lines, normalizer, **how)
    if len(output) != len(lines):
        raise InputError(
            f"The text has {counted(len(lines), 'line')} and the output has {len(output):,}. "
            "They pair line by line."
        )
    chosen = {OWN: output} if own else [normalizer]
    report = serving.reworded(compare(lines, chosen, metrics=_METRICS, progress=watch, **how))
    tokenizer = Tokenizer(Options.of(language=language))
    examples = [
        Example(row, before, after, marks(before, after, [], None, tokenizer))
        for row, (before, after) in enumerate(zip(lines, output, strict=True), 1)
        if before.strip()
    ]
    return [render_change(report.summary, report.details(), examples)]


def _choices(language: str) -> list[str]:
    return [*offer.tools(language), OWN]


def _for_language(language: str, chosen: str) -> list[gr.Dropdown]:
    names = _choices(language)
    return [gr.Dropdown(choices=names, value=chosen if chosen in names else names[0])]


def _fill(sentence: str, language: str, name: str) -> tuple[object, ...]:
    return sentence, language, *_for_language(language, name), language


def build(page: gr.Blocks) -> None:
    first_text, first_language, first_normalizer = next(iter(_EXAMPLES.values()))
    with gr.Row():
        with gr.Column(scale=2, min_width=300):
            limit = f"A row on each line, up to {serving.MAX_TYPED_CHARACTERS:,} characters."
            text = gr.Textbox(first_text, label="Text", lines=3, info=limit)
            with gr.Row():
                language = gr.Dropdown(
                    offer.LANGUAGES, value=first_language, label="Language", min_width=120
                )
                normalizer = gr.Dropdown(
                    offer.of_any_language(_choices),
                    value=first_normalizer,
                    label="Normalizer",
                    min_width=120,
                )
            own = gr.Textbox(
                label="Your normalizer's output, line by line", lines=3, visible="hidden"
            )
            with gr.Row():
                run = gr.Button("Normalize and score", variant="primary", scale=3, min_width=160)
                stop = gr.Button("Stop", min_width=70)
            with gr.Row():
                buttons = [gr.Button(name, size="sm", min_width=100) for name in _EXAMPLES]
        with gr.Column(scale=3, min_width=300):
            pane = Pane("try", page)
            with pane.box:
                result = pane.result()
    inputs = [text, language, normalizer, own]
    on = pane.answers(attempt, inputs, [result])
    on(run.click)
    pane.stop_on(stop)
    last = when_changed(language, _for_language, [normalizer], [normalizer])
    normalizer.change(
        lambda name: gr.Textbox(visible=name == OWN or "hidden"), normalizer, own, **QUIET
    )
    arrival = page.load(
        lambda: gr.Dropdown(choices=_choices(first_language)), None, normalizer, **QUIET
    )
    on(arrival.then, scroll=False)
    for button, example in zip(buttons, _EXAMPLES.values(), strict=True):
        on(button.click(partial(_fill, *example), None, [*inputs[:3], last], **QUIET).then)

    @serving.plain_errors
    def endpoint(text: str, language: str, normalizer: str, own: str) -> str:
        with pane.turns.take(object()):
            return attempt(None, text, language, OWN if own else normalizer, own)[0]

    pane.endpoint(endpoint, inputs, [result])
