"""The metrics of one run, set up for its corpus."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from normeval_hf import __version__
from normeval_hf.core import catalog, progress
from normeval_hf.core.errors import InputError, NotApplicable
from normeval_hf.core.names import name_of
from normeval_hf.normalizers.pipeline import Pipeline
from normeval_hf.normalizers.steps import Step
from normeval_hf.scoring import metric
from normeval_hf.scoring.metric import Metric, Score, Task
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.pair import Pair

_NORMALIZING = 3  # its rough cost, beside the metrics'


@dataclass(frozen=True)
class Scored:
    pipeline: Pipeline  # as it was asked for; the pair has it fitted
    pair: Pair
    scores: dict[str, Score] = field(default_factory=dict)
    values: dict[str, float] = field(default_factory=dict)  # of the metrics that were asked for
    details: dict[str, dict[str, Any]] = field(default_factory=dict)
    missing: dict[str, NotApplicable] = field(default_factory=dict)


@dataclass
class Run:
    scored: dict[str, Scored] = field(default_factory=dict)
    by_steps: dict[tuple[Step, ...], Scored] = field(default_factory=dict)  # with those of `ablate`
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

    def score(self, normalizer: Pipeline, names: Sequence[str] | None = None) -> Scored:
        chosen = {name: self.metrics[name] for name in (self.metrics if names is None else names)}
        total = _NORMALIZING + sum(one.cost for one in chosen.values())
        with progress.part(_NORMALIZING / total):
            done = Scored(normalizer, Pair(self.original, normalizer))
        for name, one in chosen.items():
            used = {other: done.scores[other].values[other] for other in one.uses}
            try:
                with progress.part(one.cost / total):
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

    def score_all(self, normalizers: list[Pipeline]) -> Run:
        """Neither one normalizer's failure nor Ctrl-C loses the others."""
        run, every = Run(), [*normalizers, *self._ablated(normalizers)]
        tasks = [name for name, one in self.metrics.items() if one.compared]
        for at, one in enumerate(every):
            try:
                # The first also does the original text's work.
                with progress.part((1 + (at == 0)) / (len(every) + 1), one.name):
                    scored = self.score(one, None if at < len(normalizers) else tasks)
                    if at < len(normalizers):
                        _ = scored.pair.forms  # every report needs them, and aligning can take long
                        run.scored[one.name] = scored
                run.by_steps[one.steps] = scored
            except InputError as error:
                if one.name == self.original.options.baseline:
                    raise
                run.failures[one.name] = error.message
            except KeyboardInterrupt:
                if not run.scored:
                    raise
                run.failures |= {n.name: f"{n.name} was interrupted." for n in every[at:]}
                run.interrupted = True
                break
        if not run.scored:
            raise InputError(*dict.fromkeys(run.failures.values()))
        return run

    def _ablated(self, normalizers: list[Pipeline]) -> list[Pipeline]:
        whole = normalizers if self.original.options.ablate else []
        shorter = [
            one.without(at) for one in whole if one.steps[1:] for at in range(len(one.steps))
        ]
        known = {one.steps for one in normalizers}
        return list({one.steps: one for one in shorter if one.steps not in known}.values())

    def deciding_task(self, run: Run) -> str | None:
        baseline = self.original.options.baseline
        tested = [run.scored[baseline]] if baseline else run.scored.values()
        ran = {name for one in tested for name in one.scores}
        ranks = {
            n: m.precedence for n, m in self.metrics.items() if isinstance(m, Task) and n in ran
        }
        return max(ranks, key=ranks.__getitem__, default=None)

    def idle_options(self, alone: bool = False, also_used: Collection[str] = ()) -> Iterator[str]:
        """Each option that the user gave and no metric of this run uses.

        A module that runs `alone` gets the other modules' options too, in a `combine`.
        """
        for option in sorted(self.original.options.named.difference(also_used)):
            takers = [one for one in self.metrics.values() if option in one.takes]
            if any(option not in one.idle for one in takers) or (alone and not takers):
                continue
            absent = (name for name in catalog.metric_names() if name not in self.metrics)
            owners = [name for name in absent if option in metric.find(name).takes]
            reasons = [one.idle[option] for one in self.metrics.values() if option in one.idle]
            if owners and not takers:
                reasons.insert(0, f"It is for {' or '.join(owners)}, which did not run.")
            if reasons and not (alone and owners):
                yield f"{option} has no effect here. {' '.join(reasons[:2])}"

    def signature(self, pairs: list[Pair], **more: object) -> str:
        options = self.original.options
        tokenizer = options.tokenizer
        settings: dict[str, object] = {
            "normeval-hf": __version__,
            "corpus": self.original.corpus.fingerprint[:8],
            "tokenizer": tokenizer if isinstance(tokenizer, str) else name_of(tokenizer),
            "language": options.language_tag or "none",
        }
        for one in self.metrics.values():
            settings |= one.settings
        settings |= more
        settings["tools"] = ",".join(f"{p.normalizer.name}={p.signature()}" for p in pairs)
        parts = (f"{key}:{value}" for key, value in settings.items() if value is not None)
        return " ".join("|".join(parts).split())
