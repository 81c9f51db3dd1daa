"""The page of one metric's Space: a box for each of the module's inputs, and its card."""

import math
import re
from pathlib import Path
from typing import Any

import evaluate
import gradio as gr

from normeval_hf.core.errors import InputError
from normeval_hf.scoring import metric

from . import offer, serving

_EXAMPLE = {
    "references": "cats were running\na cat runs home\nprices rose sharply\nthe price is rising",
    "predictions": "cat were run\na cat run home\nprice rose sharpli\nthe price is rise",
    "labels": "pets\npets\nmoney\nmoney",
    "lemmas": "cat be run\na cat run home\nprice rise sharply\nthe price be rise",
    "queries": "cats\nrising prices",
    "normalized_queries": "cat\nrise price",
    "relevant": "0 1\n2 3",
}
_ROWS_PER_FOLD = 2


def build(script: Path) -> gr.Blocks:
    module = evaluate.load(str(script.resolve()))
    described = dict((*module.row_inputs, *module.corpus_inputs))
    names = ["references", "predictions", *described]

    @serving.plain_errors
    def compute(language: str, *boxes: str) -> dict[str, Any]:
        offer.normalizers(language)
        serving.check_typed(*(box or "" for box in boxes))
        inputs: dict[str, Any] = {
            name: (box or "").rstrip("\n").split("\n")
            for name, box in zip(names, boxes, strict=True)
        }
        if "relevant" in inputs:
            if not all(re.fullmatch(r"[\d ,]+", line) for line in inputs["relevant"]):
                raise InputError("Each line of relevant holds passage numbers, counted from 0.")
            inputs["relevant"] = [
                list(map(int, re.findall(r"\d+", line))) for line in inputs["relevant"]
            ]
        folds = min(10, max(2, len(inputs["references"]) // _ROWS_PER_FOLD))
        result = module.compute(**inputs, language=language, folds=folds)
        return {key: value if math.isfinite(value) else str(value) for key, value in result.items()}

    title = metric.find(module.name).title
    with serving.blocks(title) as page:
        gr.Markdown(
            f"# {title}\nA row a line, up to {serving.MAX_TYPED_CHARACTERS:,} characters a box."
        )
        with gr.Row():
            boxes = [
                gr.Textbox(_EXAMPLE.get(name, ""), label=name, info=described.get(name), lines=4)
                for name in names
            ]
        language = gr.Dropdown(offer.LANGUAGES, value="en", label="language")
        button, scores = gr.Button("Compute", variant="primary"), gr.JSON(label="scores")
        button.click(compute, [language, *boxes], scores, api_name="compute")
        gr.Markdown(script.with_name("README.md").read_text("utf-8").split("\n---\n", 1)[-1])
    return page
