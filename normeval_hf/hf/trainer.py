"""A `compute_metrics` for a seq2seq model that learns to normalize."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from normeval_hf.core.errors import InputError
from normeval_hf.core.options import Options
from normeval_hf.scoring import metric
from normeval_hf.scoring.given_texts import score_texts

_IGNORED = -100  # Trainer's padding


def trainer_metrics(
    processing_class: Any, metrics: Sequence[str] | str = ("cr", "anld"), **options: Any
) -> Callable[[Any], dict[str, float]]:
    """Score generations against the inputs. For `paice`, the targets are the gold lemmas.

    The Trainer needs `predict_with_generate=True` and `include_for_metrics=["inputs"]`.
    """
    chosen = Options.of(metrics=metrics, **options)
    names = list(chosen.metrics or ())
    needs = {metric.find(name).needs for name in names}
    if lacking := needs - {None, "lemmas"}:
        raise InputError(f"metrics: a seq2seq Trainer has no {min(map(str, lacking))} to give.")

    def decode(ids: Any) -> list[str]:
        if hasattr(ids, "keys"):  # a whole batch
            ids = ids["input_ids"]
        if isinstance(ids, tuple):  # a model's several outputs
            ids = ids[0]
        ids = np.asarray(ids)
        if ids.ndim != 2 or (ids.dtype.kind == "f" and ids.size):
            raise InputError("These are logits, not generations. Set predict_with_generate=True.")
        rows = [row[row != _IGNORED].tolist() for row in ids]
        return [processing_class.decode(row, skip_special_tokens=True) for row in rows]

    def compute_metrics(evaluation: Any) -> dict[str, float]:
        if getattr(evaluation, "inputs", None) is None:
            raise InputError('The inputs are missing. Set include_for_metrics=["inputs"].')
        lemmas = decode(evaluation.label_ids) if "lemmas" in needs else None
        normalized = decode(evaluation.predictions)
        original = decode(evaluation.inputs)
        result, _ = score_texts(names, chosen, normalized, original, lemmas=lemmas)
        return {
            key: float(value)
            for key, value in result.items()
            if not isinstance(value, dict) and np.isfinite(value)
        }

    return compute_metrics
