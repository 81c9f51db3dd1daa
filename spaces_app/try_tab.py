"""The tab in which a few lines meet one normalizer."""

from functools import partial
from typing import Any

import gradio as gr

from normeval_hf import Options, compare, normalize
from normeval_hf.core.errors import InputError, counted
from normeval_hf.core.progress import Watcher
from normeval_hf.findings.results import Example
from normeval_hf.report.render.html import render_change
from normeval_hf.text.alignment.marks import marks, word_links
from normeval_hf.text.words import Tokenizer

from . import offer, serving
from .pane import QUIET, Pane, when_changed
from .typed import kept_over_reload, lines_of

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


def attempt(
    watch: Watcher | None, text: str | None, language: str, normalizer: str, pasted: str | None
) -> list[str]:
    """`pasted` is the visitor's own output. Its box keeps its text while it is hidden."""
    text = text or ""
    if normalizer != OWN or pasted is None:
        pasted = ""
    serving.check_typed(text, pasted)
    offer.allow([normalizer], _choices(language), "normalizer")
    if not text.strip():
        raise InputError("Type some text.")
    original = lines_of(text)
    if normalizer == OWN:
        normalized = _pasted_lines(pasted, len(original))
        chosen: Any = {OWN: normalized}
    else:
        normalized = normalize(original, normalizer, language=language, cache=False)
        chosen = [normalizer]
    report = compare(
        original, chosen, metrics=_METRICS, progress=watch, language=language, cache=False
    )
    report = serving.reworded(report)
    tokenizer = Tokenizer(Options.of(language=language))
    examples = _marked_rows(original, normalized, tokenizer)
    return [
        render_change(report.summary, report.details(), examples, _changes(examples, tokenizer))
    ]


def _pasted_lines(pasted: str, expected: int) -> list[str]:
    if not pasted.strip():
        raise InputError("Paste your normalizer's output.")
    lines = lines_of(pasted, expected)
    if len(lines) != expected:
        raise InputError(
            f"The text has {counted(expected, 'line')} and the output has {len(lines):,}. "
            "They pair line by line."
        )
    return lines


def _marked_rows(original: list[str], normalized: list[str], tokenizer: Tokenizer) -> list[Example]:
    return [
        Example(row, before, after, marks(before, after, [], None, tokenizer))
        for row, (before, after) in enumerate(zip(original, normalized, strict=True), 1)
        if before.strip()
    ]


def _changes(examples: list[Example], tokenizer: Tokenizer) -> list[tuple[str, str]]:
    """From the alignment that marks the lines, so a word can have several forms."""
    links = (
        (tokenizer.fold(word), tokenizer.fold(form))
        for example in examples
        for word, form in word_links(example.original, example.normalized, tokenizer)
    )
    return [(word, form) for word, form in dict.fromkeys(links) if word != form]


def _choices(language: str) -> list[str]:
    return [*offer.tools(language), OWN]


def _for_language(language: str, chosen: str) -> list[gr.Dropdown]:
    names = _choices(language)
    return [gr.Dropdown(choices=names, value=chosen if chosen in names else names[0])]


def _arrived(language: str, chosen: str) -> list[object]:
    """The normalizers of the language, and the language's last value."""
    return [*_for_language(language, chosen), language]


def _fill(sentence: str, language: str, name: str) -> tuple[object, ...]:
    """The text, the language, the normalizer, and the language's last value."""
    return sentence, language, *_for_language(language, name), language


def _box_for_pasting(normalizer: str) -> gr.Textbox:
    return gr.Textbox(visible=True if normalizer == OWN else "hidden")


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
            pasted = gr.Textbox(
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
                result = gr.HTML(elem_id="try-result", apply_default_css=False, padding=False)
    inputs = [text, language, normalizer, pasted]
    run_on = pane.answers(attempt, inputs, [result])
    run_on(run.click)
    pane.stop_on(stop)
    last_language = when_changed(
        language, _for_language, [normalizer], [normalizer], unchecked=True
    )
    normalizer.change(_box_for_pasting, normalizer, pasted, preprocess=False, **QUIET)
    arrival = kept_over_reload(page, inputs).then(
        _arrived, [language, normalizer], [normalizer, last_language], preprocess=False, **QUIET
    )
    run_on(arrival.then, scroll=False)
    filled = [text, language, normalizer, last_language]
    for button, example in zip(buttons, _EXAMPLES.values(), strict=True):
        run_on(button.click(partial(_fill, *example), None, filled, **QUIET).then)

    # The names of these parameters are those of the API.
    @serving.plain_errors
    def endpoint(text: str, language: str, normalizer: str, own: str) -> str:
        with pane.turns.take(visitor=object()):  # no call supersedes another
            (result_page,) = attempt(None, text, language, OWN if own else normalizer, own)
        return result_page

    pane.endpoint(endpoint, inputs, [result])
