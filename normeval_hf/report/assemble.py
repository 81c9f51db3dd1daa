"""From a judged run to a report."""

import math

from normeval_hf.advice.comparisons import ablation, pairwise
from normeval_hf.advice.recommendation import recommend
from normeval_hf.advice.verdict import Judged
from normeval_hf.findings.gather import frequencies, gather, word_table
from normeval_hf.findings.notices import notices
from normeval_hf.normalizers.recipe import recipe_of, unsaveable
from normeval_hf.report import data
from normeval_hf.report.report import Report
from normeval_hf.scoring.metric import Metric, Task
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.panel import Panel, Run, Scored


def assemble(panel: Panel, run: Run, task: str | None, judged: list[Judged]) -> Report:
    options, pairs = panel.original.options, [one.pair for one in run.scored.values()]
    effect = next((one.effect for one in judged if one.effect), None)
    measure, parts = (effect.measure, list(effect.parts)) if effect else (None, [])
    metrics = [_layout(name, panel.metrics[name]) for name in panel.asked]
    tested = panel.metrics.get(task or "")
    subject, size = (tested.subject, tested.size) if isinstance(tested, Task) else (None, (0, ""))
    limits = {"margin": f"{options.margin:g}", "max_anld": f"{options.max_anld:g}"}
    summary = data.Summary(
        data.FORMAT,
        panel.signature(pairs, **limits, baseline=options.baseline),
        _facts(panel.original),
        notices(panel, run),
        {one.name: _result(run.scored[one.name], one) for one in judged},
        recommend(judged, options, subject, size),
        run.failures,
        data.Layout(
            metrics, task, measure, parts, options.margin, options.max_anld, options.baseline
        ),
        pairwise(panel, run),
        ablation(panel, run, task),
    )
    fitted = {pair.normalizer.name: pair.normalizer for pair in pairs}

    def details() -> data.Details:
        words = {pair.normalizer.name: word_table(pair) for pair in pairs}
        recipes = {
            n: unsaveable(one, options) or recipe_of(one, options) for n, one in fitted.items()
        }
        return data.Details(gather(panel.original, run), words, recipes)

    live = {name: (one, options) for name, one in fitted.items() if not one.is_ready_made}
    return Report(summary, details, live)


def _layout(name: str, metric: Metric) -> data.MetricLayout:
    columns, intervals = (
        [data.Column(*column) for column in own] for own in (metric.columns, metric.intervals)
    )
    return data.MetricLayout(name, metric.table, columns, intervals, metric.glossary)


def _facts(original: Original) -> data.CorpusFacts:
    corpus, labels, has_text = original.corpus, original.corpus.labels, original.has_text
    return data.CorpusFacts(
        name=corpus.name,
        language=original.options.language,
        rows=int(has_text.sum()),
        rows_without_text=int((~has_text).sum()),
        rows_without_label=int((labels.codes[has_text] < 0).sum()) if labels else None,
        classes=len(labels.names) if labels and not labels.unfit else None,
        queries=None if corpus.queries is None else len(corpus.queries),
        vocabulary=original.vocabulary,
        columns=corpus.columns,
        frequencies=frequencies(original),
        test_rows=corpus.test_rows,
        test_rows_in_training=original.repeated_test_rows if corpus.test_rows else 0,
        format=corpus.format,
        first_row=corpus.first_row(),
    )


def _result(scored: Scored, one: Judged) -> data.Result:
    scores = {key: value if math.isfinite(value) else None for key, value in one.values.items()}
    least = one.effect.estimate.detectable if one.effect and not one.effect.blind else None
    curve = [
        data.CurvePoint(rows, v["d"], v["d_low"], v["d_high"], v["d_p_value"])
        for rows, effect in one.curve.items()
        for v in [effect.values("d")]
    ]
    judgment = one.verdict, one.within_gate, one.control, one.p_adjusted, least
    return data.Result(scores, scored.details, *judgment, curve or None)
