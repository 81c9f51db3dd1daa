"""The metrics of one run, set up for its corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from normeval_hf import __version__
from normeval_hf.core.errors import InputError, NotApplicable
from normeval_hf.core.names import name_of
from normeval_hf.core.progress import Watcher, watched
from normeval_hf.normalizers.pipeline import Pipeline
from normeval_hf.scoring import metric
from normeval_hf.scoring.metric import Metric, Score, Task
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.pair import Pair


@dataclass(frozen=True)
class Scored:
    pair: Pair
    scores: dict[str, Score] = field(default_factory=dict)
    values: dict[str, float] = field(default_factory=dict)  # of the metrics that were asked for
    details: dict[str, dict[str, Any]] = field(default_factory=dict)
    missing: dict[str, NotApplicable] = field(default_factory=dict)


@dataclass
class Run:
    scored: dict[str, Scored] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    interrupted: bool = False


class Panel:
    def __init__(self, original: Original, asked: Sequence[str]) -> None:
        self.original = original
        self.metrics: dict[str, Metric] = {}  # each after those that it uses
        self.missing: dict[str, NotApplicable] = {}
        for name in asked:
            try:
                self._set_up(name)
            except NotApplicable as error:
                self.missing[name] = error
        self.asked = [name for name in asked if name not in self.missing]

    def _set_up(self, name: str) -> None:
        kind = metric.find(name)
        if kind.needs and getattr(self.original.corpus, kind.needs) is None:
            raise NotApplicable(f"It needs {kind.needs}, and none were given.")
        for other in kind.uses:
            self._set_up(other)
        if name not in self.metrics:
            self.metrics[name] = kind(self.original)

    def score(self, normalizer: Pipeline) -> Scored:
        done = Scored(Pair(self.original, normalizer))
        for name, one in self.metrics.items():
            used = {other: done.scores[other].values[other] for other in one.uses}
            try:
                done.scores[name] = score = one.score(done.pair, used)
            except NotApplicable as error:
                done.missing[name] = error
                continue
            if name in self.asked:
                done.values.update(score.values)
            if name in self.asked and self.original.options.details:
                about = {"signature": self.signature([done.pair]), "notices": one.notices}
                done.details[f"{name}_details"] = about | score.details()
        return done

    def score_all(self, normalizers: list[Pipeline], progress: Watcher | None) -> Run:
        """Neither one normalizer's failure nor Ctrl-C loses the others."""
        run = Run()
        for at, one in enumerate(normalizers):
            try:
                with watched(progress, one.name, still_to_come=len(normalizers) - at - 1):
                    scored = self.score(one)
                    _ = scored.pair.forms  # every report needs them, and aligning can take long
                run.scored[one.name] = scored
            except InputError as error:
                run.failures[one.name] = str(error)
            except KeyboardInterrupt:
                if not run.scored:
                    raise
                run.failures |= {n.name: f"{n.name} was interrupted." for n in normalizers[at:]}
                run.interrupted = True
                break
        if not run.scored:
            raise InputError(" ".join(dict.fromkeys(run.failures.values())))
        return run

    def deciding_task(self, run: Run) -> str | None:
        ran = {name for one in run.scored.values() for name in one.scores}
        ranks = {
            n: m.precedence for n, m in self.metrics.items() if isinstance(m, Task) and n in ran
        }
        return max(ranks, key=ranks.__getitem__, default=None)

    def signature(self, pairs: list[Pair], **more: object) -> str:
        options = self.original.options
        tokenizer = options.tokenizer
        settings: dict[str, object] = {
            "normeval-hf": __version__,
            "corpus": self.original.corpus.fingerprint[:8],
            "tokenizer": tokenizer if isinstance(tokenizer, str) else name_of(tokenizer),
            "language": "-".join(filter(None, [options.language, options.script])) or "none",
        }
        for one in self.metrics.values():
            settings |= one.settings
        settings |= more
        settings["tools"] = ",".join(f"{p.normalizer.name}={p.signature()}" for p in pairs)
        parts = (f"{key}:{value}" for key, value in settings.items() if value is not None)
        return " ".join("|".join(parts).split())
