"""`NormalizationEvaluator`: the interface of normeval 0.1.3, in front of our metrics."""

import warnings
from typing import Any

import numpy as np

from normeval_hf.core import catalog
from normeval_hf.core.errors import NotApplicable, unknown
from normeval_hf.core.names import numbered
from normeval_hf.core.options import Options
from normeval_hf.corpus.columns import as_texts, same_length
from normeval_hf.scoring.given_texts import score_texts

_SCORING = {"weighted": "f1_weighted", "macro": "f1_macro", "micro": "accuracy"}


class NormalizationEvaluator:
    def __init__(
        self,
        texts_original: Any,
        texts_normalized: Any,
        labels: Any = None,
        classifiers: Any = None,
        embedding_model: Any = None,
    ) -> None:
        self._original = as_texts(texts_original, "texts_original")
        self._normalized = as_texts(texts_normalized, "texts_normalized")
        same_length("texts_normalized", len(self._normalized), len(self._original))
        self.labels = labels
        self.classifiers = classifiers
        self.embedding_model = embedding_model

    def _score(self, *names: str, labels: Any = None, **options: Any) -> dict[str, Any]:
        chosen = Options.of(encoder=self.embedding_model, **options)
        result, notices = score_texts(
            names, chosen, self._normalized, self._original, labels=labels
        )
        for notice in notices:
            warnings.warn(notice, stacklevel=3)
        return result

    def calculate_cr(self) -> float:
        return self._score("cr")["cr"]

    def calculate_irs(self, batch_size: int = 32) -> float:
        return self._score("irs", batch_size=batch_size)["irs"]

    def calculate_aes(self, cr: float, irs: float) -> float:
        return catalog.metric_file("aes", "score").aes(cr, irs)

    def calculate_anld(self) -> float:
        return self._score("anld")["anld"]

    def calculate_mpd(
        self, n_splits: int = 5, random_state: int = 42, average_method: str = "weighted"
    ) -> dict[str, dict[str, Any]] | None:
        """By classifier, or None without labels."""
        if self.labels is None:
            return None
        if average_method not in _SCORING:
            raise unknown("average_method", average_method, _SCORING)
        scoring = _SCORING[average_method]
        result = self._score(
            "mpd",
            labels=self.labels,
            classifiers=self._named_classifiers(),
            scoring=scoring,
            folds=n_splits,
            seed=random_state,
            details=True,
        )
        by_classifier = result["mpd_details"]["classifiers"]
        return {
            name: _summary(result, name, sides, scoring) for name, sides in by_classifier.items()
        }

    def _named_classifiers(self) -> dict[str, Any] | None:
        if hasattr(self.classifiers, "fit"):
            classifiers = [self.classifiers]
        else:
            classifiers = self.classifiers or []
        names = [
            classifier if isinstance(classifier, str) else type(classifier).__name__
            for classifier in classifiers
        ]
        return dict(zip(numbered(names, "_"), classifiers, strict=True)) or None

    def evaluate_all(self, lang: str = "Global", random_state: int = 42) -> dict[str, Any]:
        """`lang` is only a title in normeval, and moves no score here either."""
        scores = self._score("cr", "irs", "ses", "aes", "anld")
        try:
            mpd = self.calculate_mpd(random_state=random_state)
        except NotApplicable as error:
            warnings.warn(f"MPD is None: {error}", stacklevel=2)
            mpd = None
        result = {name: scores[name.lower()] for name in ("CR", "IRS", "SES", "AES", "ANLD")}
        return result | {"MPD": mpd}


def _summary(
    result: dict[str, Any], name: str, sides: dict[str, Any], scoring: str
) -> dict[str, Any]:
    from scipy.stats import wilcoxon

    original = np.array(sides["original"][scoring])
    normalized = np.array(sides["normalized"][scoring])
    if np.array_equal(original, normalized):  # the test needs a fold that differs
        statistic = 0.0
    else:
        statistic = float(wilcoxon(original, normalized).statistic)
    p_value = result[f"mpd_{name}_p_value"]
    return {
        "Mean F1 Original": result[f"mpd_{name}_original"],
        "Mean F1 Normalized": result[f"mpd_{name}_normalized"],
        "F1 Std Dev (Norm)": float(normalized.std()),
        "MPD (Delta)": result[f"mpd_{name}"],
        "Wilcoxon Stat": statistic,
        "p-value": p_value,
        "Significant (p<0.05)": p_value < 0.05,
    }
