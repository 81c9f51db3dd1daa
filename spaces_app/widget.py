"""The page of one metric's Space: a box for each of the module's inputs, and its card."""

import math
import re
import warnings
from pathlib import Path
from typing import Any

import evaluate
import gradio as gr

from normeval_hf.core.errors import InputError
from normeval_hf.scoring import metric

from . import offer, serving
from .pane import message
from .typed import kept_over_reload, lines_of

_EXAMPLE = {
    "references": "cats were running\na cat runs home\nprices rose sharply\nthe price is rising",
    "predictions": "cat were run\na cat run home\nprice rose sharpli\nthe price is rise",
    "labels": "pets\npets\nmoney\nmoney",
    "lemmas": "cat be run\na cat run home\nprice rise sharply\nthe price be rise",
    "queries": "cats\nrising prices",
    "normalized_queries": "cat\nrise price",
    "relevant": "0 1\n2 3",
}
# Each input's label and hint, in the order of the boxes.
_BOXES = {
    "references": ("original", "the texts as they were"),
    "predictions": ("normalized", "the same texts, after your normalizer"),
    "labels": ("labels", "a class for each text"),
    "lemmas": ("gold forms", "each text with the right form of each word"),
    "queries": ("original queries", None),
    "normalized_queries": ("normalized queries", None),
    "relevant": ("relevant texts", "for each query, the numbers of its texts, counted from 0"),
}
_ROWS_PER_FOLD = 2
_TOKENIZER = "FacebookAI/xlm-roberta-base"  # for `subwords`; a visitor names no model


def _passage_numbers(line: str) -> list[int]:
    if not re.fullmatch(r"[\d ,]+", line):
        raise InputError("Each line of relevant holds passage numbers, counted from 0.")
    return list(map(int, re.findall(r"\d+", line)))


def _score(module: Any, inputs: dict[str, Any], language: str) -> tuple[dict[str, Any], list[str]]:
    """The scores and the notices."""
    folds = min(10, max(2, len(inputs["references"]) // _ROWS_PER_FOLD))
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        result = module.compute(
            **inputs, folds=folds, subword_tokenizer=_TOKENIZER, language=language
        )
    # JSON has no NaN or infinity.
    scores = {key: value if math.isfinite(value) else str(value) for key, value in result.items()}
    return scores, [str(warning.message) for warning in caught if warning.category is UserWarning]


def build(script: Path) -> gr.Blocks:
    module = evaluate.load(str(script.resolve()))
    further = [name for name in (*module.row_inputs, *module.corpus_inputs) if name in _EXAMPLE]
    names = ["references", "predictions", *further]

    @serving.plain_errors
    def compute(language: str, *boxes: str) -> tuple[dict[str, Any], str]:
        offer.allow([language], [code for _, code in offer.LANGUAGES], "language")
        serving.check_typed(*(box or "" for box in boxes))
        typed = dict(zip(names, boxes, strict=True))
        inputs: dict[str, Any] = {}
        for name, text in typed.items():
            partner = typed.get("queries" if name in module.corpus_inputs else "references")
            inputs[name] = lines_of(text, expected=len(lines_of(partner)))
        if "relevant" in inputs:
            inputs["relevant"] = list(map(_passage_numbers, inputs["relevant"]))
        scores, notices = _score(module, inputs, language)
        return scores, "".join(message(notice, "remark") for notice in notices)

    title = metric.find(module.name).title
    with serving.blocks(title) as page:
        gr.Markdown(
            f"# {title}\nOne text on each line, up to {serving.MAX_TYPED_CHARACTERS:,} characters."
        )
        with gr.Row():
            boxes = [
                gr.Textbox(_EXAMPLE.get(name, ""), label=label, info=info, lines=4)
                for name, (label, info) in _BOXES.items()
                if name in names
            ]
        language = gr.Dropdown(offer.LANGUAGES, value="en", label="language")
        button = gr.Button("Compute", variant="primary")
        notices = gr.HTML(elem_id="notices")
        scores = gr.JSON(label="scores")
        button.click(compute, [language, *boxes], [scores, notices], api_name="compute")
        kept_over_reload(page, [language, *boxes])
        card = script.with_name("README.md").read_text("utf-8")
        gr.Markdown(card.split("\n---\n", 1)[-1])  # without its front matter
    return page
