"""From scored normalizers to the report's saved format."""

import math
from dataclasses import asdict

from normeval_hf import metric
from normeval_hf.baseline import Baseline
from normeval_hf.normalizers.base import Normalizer
from normeval_hf.report.findings import frequencies
from normeval_hf.report.recommendation import recommend
from normeval_hf.report.report import FORMAT, Report
from normeval_hf.report.verdict import Outcome, judge


def assemble(
    baseline: Baseline,
    normalizers: list[Normalizer],
    names: list[str],
    outcomes: list[Outcome],
    failures: dict[str, str],
    notices: list[str],
) -> Report:
    corpus, options = baseline.corpus, baseline.options
    judged = judge(outcomes, options)
    results = {
        one.outcome.name: {
            key: None if isinstance(value, float) and not math.isfinite(value) else value  # JSON
            for key, value in one.outcome.values.items()
        }
        | {"verdict": one.verdict, "within_gate": one.within_gate, "control": one.outcome.control}
        | (
            {"p_adjusted": one.p_adjusted, "detectable": one.outcome.effect.estimate.detectable}
            if one.outcome.effect
            else {}
        )
        for one in judged
    }
    effect = next((one.effect for one in outcomes if one.effect), None)
    labelled = corpus.labels.codes[baseline.has_text] if corpus.labels else None
    tools = ",".join(f"{one.name}={one.version}" for one in normalizers if one.version)
    return Report(
        {
            "format": FORMAT,
            "signature": baseline.signature(
                margin=f"{options.margin:g}", max_anld=f"{options.max_anld:g}", tools=tools
            ),
            "corpus": {
                "name": corpus.name,
                "language": options.language,
                "rows": int(baseline.has_text.sum()),
                "rows_without_text": int((~baseline.has_text).sum()),
                "rows_without_label": None if labelled is None else int((labelled < 0).sum()),
                "classes": corpus.labels and len(corpus.labels.names),
                "queries": None if corpus.queries is None else len(corpus.queries),
                "vocabulary": int((baseline.side.counts() > 0).sum()),
                "columns": corpus.columns,
                "frequencies": frequencies(baseline.side),
            },
            "notices": [*failures.values(), *notices],
            "results": results,
            "recommendation": recommend(judged, options),
            "failures": failures,
            "layout": {
                "metrics": [
                    {
                        "name": name,
                        "table": found.table,
                        "columns": list(map(asdict, found.columns)),
                    }
                    for name, found in zip(names, map(metric.find, names), strict=True)
                ],
                "measure": effect and effect.measure,
                "parts": list(effect.parts) if effect else [],
                "margin": options.margin,
                "max_anld": options.max_anld,
            },
            "findings": {one.name: one.findings for one in outcomes},
            "words": {one.name: one.words for one in outcomes},
        }
    )
