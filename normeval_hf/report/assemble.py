"""From a judged run to a report."""

import math

from normeval_hf.advice.recommendation import recommend
from normeval_hf.advice.verdict import Judged
from normeval_hf.findings.gather import frequencies, gather, word_table
from normeval_hf.findings.notices import notices
from normeval_hf.report import data
from normeval_hf.report.report import Report
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.panel import Panel, Run, Scored


def assemble(panel: Panel, run: Run, task: str | None, judged: list[Judged]) -> Report:
    options, pairs = panel.original.options, [one.pair for one in run.scored.values()]
    effect = next((one.effect for one in judged if one.effect), None)
    metrics = [
        data.MetricLayout(name, one.table, [data.Column(*column) for column in one.columns])
        for name in panel.asked
        for one in [panel.metrics[name]]
    ]
    measure, parts = (effect.measure, list(effect.parts)) if effect else (None, [])
    summary = data.Summary(
        data.FORMAT,
        panel.signature(pairs, margin=f"{options.margin:g}", max_anld=f"{options.max_anld:g}"),
        _facts(panel.original),
        notices(panel, run),
        {one.name: _result(run.scored[one.name], one) for one in judged},
        recommend(judged, options),
        run.failures,
        data.Layout(metrics, task, measure, parts, options.margin, options.max_anld),
    )

    def details() -> data.Details:
        words = {pair.normalizer.name: word_table(pair) for pair in pairs}
        return data.Details(gather(panel.original, run), words)

    return Report(summary, details)


def _facts(original: Original) -> data.CorpusFacts:
    corpus, labels, has_text = original.corpus, original.corpus.labels, original.has_text
    return data.CorpusFacts(
        name=corpus.name,
        language=original.options.language,
        rows=int(has_text.sum()),
        rows_without_text=int((~has_text).sum()),
        rows_without_label=int((labels.codes[has_text] < 0).sum()) if labels else None,
        classes=len(labels.names) if labels else None,
        queries=None if corpus.queries is None else len(corpus.queries),
        vocabulary=original.vocabulary,
        columns=corpus.columns,
        frequencies=frequencies(original),
    )


def _result(scored: Scored, one: Judged) -> data.Result:
    scores = {key: value if math.isfinite(value) else None for key, value in one.values.items()}
    least = one.effect.estimate.detectable if one.effect else None
    return data.Result(
        scores, scored.details, one.verdict, one.within_gate, one.control, one.p_adjusted, least
    )
