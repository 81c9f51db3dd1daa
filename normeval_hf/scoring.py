"""Metrics of two given columns: the path behind the modules and the Trainer glue."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from normeval_hf.baseline import Baseline
from normeval_hf.corpus import Corpus, extras
from normeval_hf.errors import NotApplicable
from normeval_hf.inputs import as_texts, same_length
from normeval_hf.normalizers.base import Normalizer
from normeval_hf.options import Options
from normeval_hf.pair import Pair

if TYPE_CHECKING:
    from normeval_hf.models.embedder import Vectors

INPUTS = ("labels", "lemmas", "queries", "normalized_queries", "relevant")


def score_texts(
    names: Sequence[str],
    options: Options,
    vectors: "Vectors | None",
    predictions: Any,
    references: Any,
    **inputs: Any,
) -> tuple[dict[str, Any], list[str]]:
    """The metrics' keys, and what their user should know."""
    original, normalized = as_texts(references, "references"), as_texts(predictions, "predictions")
    same_length("predictions", len(normalized), len(original))
    fields = extras(inputs | {"groups": options.groups}, all_labelled=True)
    queries = fields.pop("normalized_queries", None)
    baseline = Baseline(Corpus(original, **fields), options, vectors)
    pair = Pair(baseline, Normalizer("predictions", ready=normalized, ready_queries=queries))
    result: dict[str, Any] = {}
    for name in names:
        try:
            result |= pair.result(name)
        except NotApplicable as error:
            raise NotApplicable(f"{name} cannot be computed. {error}") from None
    return result, [notice for setup in baseline.setups.values() for notice in setup.notices]
