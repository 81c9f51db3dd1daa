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
_TOKENIZER = "FacebookAI/xlm-roberta-base"  # for `subwords`; a visitor names no model


def build(script: Path) -> gr.Blocks:
    module = evaluate.load(str(script.resolve()))
    described = dict((*module.row_inputs, *module.corpus_inputs))
    names = ["references", "predictions", *described]

    @serving.plain_errors
    def compute(language: str, *boxes: str) -> tuple[dict[str, Any], str]:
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
        own = {"folds": folds, "subword_tokenizer": _TOKENIZER}
        with warnings.catch_warnings(record=True, action="always", category=UserWarning) as said:
            result = module.compute(**inputs, **own, language=language)
        scores = {
            key: value if math.isfinite(value) else str(value) for key, value in result.items()
        }
        return scores, "".join(
            message(str(one.message), "remark") for one in said if one.category is UserWarning
        )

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
        button, notices = gr.Button("Compute", variant="primary"), gr.HTML(elem_id="notices")
        button.click(
            compute, [language, *boxes], [gr.JSON(label="scores"), notices], api_name="compute"
        )
        gr.Markdown(script.with_name("README.md").read_text("utf-8").split("\n---\n", 1)[-1])
    return page
