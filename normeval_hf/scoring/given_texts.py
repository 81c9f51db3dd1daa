"""Metrics of two given columns: the path behind the modules and the Trainer glue."""

from collections.abc import Sequence
from typing import Any

from normeval_hf.core.errors import NotApplicable
from normeval_hf.core.options import Options
from normeval_hf.core.values import flat
from normeval_hf.corpus.columns import as_texts, same_length
from normeval_hf.corpus.corpus import Corpus, extras
from normeval_hf.normalizers.pipeline import Pipeline
from normeval_hf.normalizers.steps import ReadyStep
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.panel import Panel

INPUTS = ("labels", "lemmas", "tags", "queries", "normalized_queries", "relevant")


def score_texts(
    names: Sequence[str], options: Options, predictions: Any, references: Any, **inputs: Any
) -> tuple[dict[str, Any], list[str]]:
    """The metrics' keys, and what their user should know."""
    texts, normalized = as_texts(references, "references"), as_texts(predictions, "predictions")
    same_length("predictions", len(normalized), len(texts))
    fields = extras(inputs | {"groups": options.groups}, all_labelled=True, task=options.task)
    ready = ReadyStep(normalized, fields.pop("normalized_queries", None))
    panel = Panel(Original(Corpus(texts, **fields), options), names)
    scored = panel.score(Pipeline("predictions", (ready,)))
    for name, error in (panel.missing | scored.missing).items():
        raise NotApplicable(f"{name} cannot be computed.", error.message)
    notices = [notice for score in scored.scores.values() for notice in score.notices]
    if "labels" in fields:
        notices += fields["labels"].notices
    # In a `combine`, a module also gets the options of the other modules.
    notices += panel.idle_options(
        option for kind in panel.metrics.values() for option in kind.takes
    )
    curves = {
        f"{name}_curve": [
            {"rows": rows} | flat({name: effect.value()}) for rows, effect in score.curve.items()
        ]
        for name, score in scored.scores.items()
        if score.curve
    }
    return flat(scored.values(names)) | curves | scored.details, notices
