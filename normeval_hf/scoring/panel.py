"""The metrics of one run, set up for its corpus."""

from collections.abc import Iterable, Sequence

from normeval_hf import __version__
from normeval_hf.core import progress
from normeval_hf.core.effects import Effect
from normeval_hf.core.errors import InputError, NotApplicable
from normeval_hf.core.messages import Message, Remedy
from normeval_hf.core.names import name_of
from normeval_hf.core.records import Settings
from normeval_hf.normalizers.pipeline import Pipeline
from normeval_hf.scoring import metric
from normeval_hf.scoring.metric import Metric, Task
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.pair import Pair
from normeval_hf.scoring.run import Run, Scored

_NORMALIZING = 3  # its rough cost, beside the metrics'
_CHARACTERS = "character n-grams"


class Panel:
    def __init__(self, original: Original, asked: Sequence[str]) -> None:
        self.original = original
        self.options = original.options
        self.metrics: dict[str, Metric] = {}  # each after those that it uses
        self.missing: dict[str, NotApplicable] = {}
        for name in asked:
            try:
                self._set_up(name)
            except NotApplicable as error:
                self.missing[name] = error
        self.asked = [name for name in asked if name not in self.missing]
        self.roles = metric.roles_of(self.asked)

    def _set_up(self, name: str) -> None:
        kind = metric.find(name)
        if not kind.has_input(self.original):
            raise NotApplicable(f"It needs {kind.needs}, and none were given.")
        for other in kind.uses:
            self._set_up(other)
        if name not in self.metrics:
            self.metrics[name] = kind(self.original)

    def score(self, normalizer: Pipeline, names: Sequence[str] | None = None) -> Scored:
        """By every metric, unless `names` has some of them."""
        names = list(self.metrics) if names is None else names
        total_cost = _NORMALIZING + sum(self.metrics[name].cost for name in names)
        with progress.part(_NORMALIZING / total_cost):
            scored = Scored(normalizer, Pair(self.original, normalizer))
        for name in names:
            scorer = self.metrics[name]
            used = {other: scored.scores[other].numbers[other] for other in scorer.uses}
            try:
                with progress.part(scorer.cost / total_cost):
                    scored.scores[name] = scorer.score(scored.pair, used)
            except NotApplicable as error:
                scored.missing[name] = error
        if self.options.details:
            self._add_details(scored)
        return scored

    def _add_details(self, scored: Scored) -> None:
        signature = self.signature([scored])
        for name, score in scored.scores.items():
            if name in self.asked:
                about = {"signature": signature, "notices": list(map(str, score.notices))}
                scored.details[f"{name}_details"] = about | score.details()

    def score_all(self, normalizers: list[Pipeline]) -> Run:
        """Neither one normalizer's failure nor Ctrl-C loses the others."""
        run = Run()
        every = [*normalizers, *self._ablated(normalizers)]
        for index, normalizer in enumerate(every):
            shares = 2 if index == 0 else 1  # the first also does the original text's work
            try:
                with progress.part(shares / (len(every) + 1), normalizer.name):
                    self._score_into(run, normalizer, is_ablated=index >= len(normalizers))
            except InputError as error:
                if normalizer.name == self.options.baseline:
                    raise
                run.failures[normalizer.name] = error.message
            except KeyboardInterrupt:
                if not run.scored:
                    raise
                for unfinished in every[index:]:
                    run.failures[unfinished.name] = f"{unfinished.name} was interrupted."
                run.interrupted = True
                break
        if not run.scored:
            raise InputError(*dict.fromkeys(run.failures.values()))
        return run

    def _score_into(self, run: Run, normalizer: Pipeline, is_ablated: bool) -> None:
        if is_ablated:
            compared = [name for name, scorer in self.metrics.items() if scorer.compared]
            run.by_steps[normalizer.steps] = self.score(normalizer, compared)
            return
        scored = self.score(normalizer)
        _ = scored.pair.forms  # every report needs them, and aligning can take long
        run.scored[normalizer.name] = scored
        run.by_steps[normalizer.steps] = scored

    def _ablated(self, normalizers: list[Pipeline]) -> list[Pipeline]:
        """Each pipeline without each of its steps, unless that is scored anyway."""
        if not self.options.ablate:
            return []
        known = {normalizer.steps for normalizer in normalizers}
        shorter = [
            normalizer.without(index)
            for normalizer in normalizers
            if len(normalizer.steps) > 1
            for index in range(len(normalizer.steps))
        ]
        by_steps = {pipeline.steps: pipeline for pipeline in shorter}
        return [pipeline for steps, pipeline in by_steps.items() if steps not in known]

    def deciding_task(self, run: Run) -> str | None:
        baseline = self.options.baseline
        tested = [run.scored[baseline]] if baseline else run.scored.values()
        ran = {name for scored in tested for name in scored.scores}
        precedence = {
            name: scorer.precedence
            for name, scorer in self.metrics.items()
            if isinstance(scorer, Task) and name in ran
        }
        return max(precedence, key=precedence.__getitem__, default=None)

    @property
    def tries_characters(self) -> bool:
        tasks = [scorer for scorer in self.metrics.values() if isinstance(scorer, Task)]
        return bool(tasks) and max(tasks, key=lambda task: task.precedence).tries_characters

    def with_characters(self, run: Run, task: str, name: str | None) -> dict[str, Effect]:
        """As the task's own. Neither a failure nor Ctrl-C loses the run's scores."""
        scorer = self.metrics[task]
        assert isinstance(scorer, Task)
        if run.interrupted or not scorer.tries_characters:
            return {}
        try:
            with progress.part(1, _CHARACTERS):
                return scorer.with_characters(run.scored[name].pair if name else None)
        except InputError as error:
            run.failures[_CHARACTERS] = Message(f"With {_CHARACTERS}:", error.message)
        except KeyboardInterrupt:
            run.failures[_CHARACTERS] = f"The test of {_CHARACTERS} was interrupted."
            run.interrupted = True
        return {}

    def idle_options(self, among: Iterable[str]) -> list[str]:
        """A notice for each of these options that the user gave and no metric of this run uses."""
        used = {option for scorer in self.metrics.values() for option in scorer.options_used()}
        return [
            Message(Remedy("{option} has no effect here, as nothing in this run uses it.", option))
            for option in sorted(self.options.named.intersection(among) - used)
        ]

    @property
    def inputs_used(self) -> set[str]:
        """Of the corpus's labels, lemmas and queries."""
        return {scorer.needs for scorer in self.metrics.values() if scorer.needs}

    @property
    def tokenizer_name(self) -> str:
        tokenizer = self.options.tokenizer
        return tokenizer if isinstance(tokenizer, str) else name_of(tokenizer)

    def signature(self, normalizers: list[Scored], **more: object) -> str:
        settings: Settings = {
            "normeval-hf": __version__,
            "corpus": self.original.corpus.fingerprint[:8],
            "tokenizer": self.tokenizer_name,
            "language": self.options.language_tag or "none",
        }
        for name in self.metrics:
            for scored in normalizers:
                if name in scored.scores and (record := scored.scores[name].record):
                    settings |= record.settings()
        settings |= more
        pairs = [scored.pair for scored in normalizers]
        settings["tools"] = ",".join(f"{pair.normalizer.name}={pair.signature()}" for pair in pairs)
        parts = (f"{key}:{value}" for key, value in settings.items() if value is not None)
        return " ".join("|".join(parts).split())
