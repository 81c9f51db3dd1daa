"""The scores of a run."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from normeval_hf.core.effects import Effect
from normeval_hf.core.errors import NotApplicable
from normeval_hf.core.records import Record
from normeval_hf.core.values import Value
from normeval_hf.normalizers.pipeline import Pipeline
from normeval_hf.normalizers.steps import Step
from normeval_hf.scoring.metric import Score
from normeval_hf.scoring.pair import Pair


@dataclass(frozen=True)
class Scored:
    """One normalizer, with each metric's score of it."""

    pipeline: Pipeline  # as it was asked for; the pair has it fitted
    pair: Pair
    scores: dict[str, Score] = field(default_factory=dict)
    details: dict[str, dict[str, Any]] = field(default_factory=dict)
    missing: dict[str, NotApplicable] = field(default_factory=dict)

    def values(self, metrics: Iterable[str], baseline: Scored | None = None) -> dict[str, Value]:
        values: dict[str, Value] = {}
        for name, score in self.scores.items():
            if name in metrics:
                values |= score.values(baseline.scores.get(name) if baseline else None)
        return values

    def effect(self, key: str) -> Effect | None:
        having = (score for score in self.scores.values() if key in score.effects)
        return next((score.effects[key] for score in having), None)


@dataclass
class Run:
    scored: dict[str, Scored] = field(default_factory=dict)
    by_steps: dict[tuple[Step, ...], Scored] = field(default_factory=dict)  # with those of `ablate`
    failures: dict[str, str] = field(default_factory=dict)
    interrupted: bool = False

    def record(self, metric: str) -> Record | None:
        """It is the same for every normalizer that the metric could score."""
        having = (scored for scored in self.scored.values() if metric in scored.scores)
        return next((scored.scores[metric].record for scored in having), None)

    def notices(self) -> list[str]:
        """Those of the metrics, each once."""
        scores = [score for scored in self.scored.values() for score in scored.scores.values()]
        return list(dict.fromkeys(notice for score in scores for notice in score.notices))
