"""From a scored run to a report."""

import math

from msgspec.structs import replace

from normeval_hf import __version__
from normeval_hf.advice.characters import CharacterTrial, character_trial
from normeval_hf.advice.choice import Choice, choose
from normeval_hf.advice.comparisons import ablation, pairwise
from normeval_hf.advice.recommendation import recommend
from normeval_hf.advice.verdict import Candidate, Verdict, candidates_of, gold_verdicts, judge
from normeval_hf.core.records import Search, TaskRecord
from normeval_hf.core.values import Value
from normeval_hf.findings.gather import gather, word_table
from normeval_hf.findings.losses import losses_of
from normeval_hf.findings.notices import notices
from normeval_hf.normalizers.recipe import recipe_of, unsaveable
from normeval_hf.report import data
from normeval_hf.report.report import Live, Report
from normeval_hf.scoring.metric import Column, Metric
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.panel import Panel
from normeval_hf.scoring.run import Run


def assemble(panel: Panel, run: Run) -> Report:
    options = panel.options
    task = panel.deciding_task(run)
    record = run.record(task) if task else None
    assert record is None or isinstance(record, TaskRecord)
    losses = {name: losses_of(scored.pair) for name, scored in run.scored.items()}
    candidates = judge(candidates_of(panel, run, task, losses), options)
    is_stand_in = isinstance(record, Search) and record.generated is not None
    choice = choose(candidates, options.margin, is_stand_in)
    characters = _characters(panel, run, task, choice)
    on_gold = gold_verdicts(panel, run)
    summary = data.Summary(
        format=data.FORMAT,
        signature=panel.signature(
            list(run.scored.values()),
            margin=f"{options.margin:g}",
            max_anld=f"{options.max_anld:g}",
            baseline=options.baseline,
        ),
        corpus=_facts(panel.original),
        notices=notices(panel, run, losses),
        results={
            candidate.name: _result(panel, run, candidate, on_gold.get(candidate.name))
            for candidate in candidates
        },
        recommendation=recommend(choice, characters, options, record, panel.roles),
        failures=run.failures,
        layout=_layout(panel, run, task, candidates),
        methods=_methods(panel, run),
        pairwise=pairwise(panel, run),
        ablation=ablation(panel, run, task),
    )
    fitted = {name: scored.pair.normalizer for name, scored in run.scored.items()}

    def details() -> data.Details:
        return data.Details(
            findings=gather(panel.original, run, losses),
            words={name: word_table(scored.pair) for name, scored in run.scored.items()},
            normalizers={
                name: unsaveable(pipeline, options) or recipe_of(pipeline, options)
                for name, pipeline in fitted.items()
            },
        )

    applicable = {name: pipeline for name, pipeline in fitted.items() if not pipeline.is_ready_made}
    return Report(summary, details, Live(options, applicable))


def _characters(panel: Panel, run: Run, task: str | None, choice: Choice) -> CharacterTrial | None:
    if task is None or choice.decision == "undecided":
        return None
    name = choice.chosen.name if choice.chosen else panel.options.baseline
    by_classifier = panel.with_characters(run, task, name)
    return character_trial(by_classifier, panel.options.margin) if by_classifier else None


def _layout(panel: Panel, run: Run, task: str | None, candidates: list[Candidate]) -> data.Layout:
    effect = next((candidate.effect for candidate in candidates if candidate.effect), None)
    unchanged = (name for name, scored in run.scored.items() if not scored.pipeline.steps)
    return data.Layout(
        metrics=[_metric_layout(name, panel.metrics[name]) for name in panel.asked],
        task=task,
        measure=effect.measure if effect else None,
        parts=list(effect.parts) if effect else [],
        margin=panel.options.margin,
        max_anld=panel.options.max_anld,
        roles={role: data.Column(*column) for role, column in panel.roles.items()},
        baseline=panel.options.baseline,
        unchanged=next(unchanged, "none"),
    )


def _metric_layout(name: str, metric: Metric) -> data.MetricLayout:
    def saved(columns: tuple[Column, ...]) -> list[data.Column]:
        return [data.Column(*column) for column in columns]

    return data.MetricLayout(
        name,
        metric.table,
        saved(metric.columns),
        saved(metric.intervals),
        metric.glossary,
        more_tables={title: saved(columns) for title, columns in metric.more_tables.items()},
        breakdown=saved(metric.breakdown),
    )


def _methods(panel: Panel, run: Run) -> data.Methods:
    asked = [panel.metrics[name] for name in panel.asked]
    return data.Methods(
        version=__version__,
        tokenizer=panel.tokenizer_name,
        measures=[data.Measure(kind.described, kind.source) for kind in asked if kind.described],
        records=[record for name in panel.metrics if (record := run.record(name))],
        learners=[name for name, scored in run.scored.items() if scored.pair.was_fitted_here],
        added_controls=[name for name, scored in run.scored.items() if scored.pipeline.is_added],
    )


def _facts(original: Original) -> data.CorpusFacts:
    corpus, has_text = original.corpus, original.has_text
    labels = corpus.labels
    return data.CorpusFacts(
        name=corpus.name,
        language=original.options.language,
        rows=int(has_text.sum()),
        rows_without_text=int((~has_text).sum()),
        rows_without_label=int((labels.codes[has_text] < 0).sum()) if labels else None,
        classes=len(labels.names) if labels and labels.are_classes else None,
        queries=None if corpus.queries is None else len(corpus.queries),
        vocabulary=original.vocabulary,
        columns=corpus.columns,
        test_rows=corpus.test_rows,
        test_rows_in_training=original.repeated_test_rows if corpus.test_rows else 0,
        format=corpus.format,
        first_row=corpus.first_row(),
        task=labels.task if labels and not labels.unfit else None,
        labels=len(labels.classes) if labels and labels.task == "multi-label" else None,
    )


def _result(
    panel: Panel, run: Run, candidate: Candidate, gold_verdict: Verdict | None
) -> data.Result:
    scored = run.scored[candidate.name]
    baseline = run.scored[panel.options.baseline] if panel.options.baseline else None
    values = scored.values(panel.asked, baseline)
    effect = candidate.effect
    curve = [
        data.CurvePoint(rows, point.estimate.mean, *point.interval, point.estimate.p_value)
        for rows, point in candidate.curve.items()
    ]
    return data.Result(
        scores={key: _finite(value) for key, value in values.items()},
        details=scored.details,
        verdict=candidate.verdict,
        within_gate=candidate.within_gate,
        control=candidate.control,
        p_adjusted=candidate.p_adjusted,
        detectable=effect.estimate.detectable if effect and not effect.blind else None,
        curve=curve or None,
        gold_verdict=gold_verdict,
    )


def _finite(value: Value) -> Value:
    """JSON has no NaN and no infinity."""
    if value.value is None or math.isfinite(value.value):
        return value
    return replace(value, value=None)
