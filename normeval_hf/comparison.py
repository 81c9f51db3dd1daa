"""`compare`: read a corpus, normalize it, score each normalizer, judge them, and report."""

from dataclasses import replace
from typing import Any

from normeval_hf.core import catalog
from normeval_hf.core.options import Options
from normeval_hf.core.progress import Watcher, part, reach, waiting, watched
from normeval_hf.corpus.columns import check_same_order
from normeval_hf.corpus.held_out import training_part, with_test_set
from normeval_hf.corpus.opening import open_corpus
from normeval_hf.corpus.readers.word_table import read_terms
from normeval_hf.corpus.reading import Reading
from normeval_hf.findings.notices import check_some_metric_runs
from normeval_hf.normalizers.choose import Chooser, columns_in, requested
from normeval_hf.report.assemble import assemble
from normeval_hf.report.document import Interrupted
from normeval_hf.report.report import Report
from normeval_hf.scoring.metric import in_order
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.panel import Panel

_BESIDE = ("labels", "lemmas", "tags", "queries", "relevant")


def compare(
    corpus: Any, normalizers: Any = None, *, progress: Watcher | None = None, **given: Any
) -> Report:
    """Score normalizers on a corpus, and recommend one or none.

    `corpus` is a Dataset, a DataFrame, texts, a file, a folder, a Hub id or a corpus's name;
    `labels`, `lemmas`, `tags`, `queries` and `relevant` can be given beside it. `normalizers` is
    a list, or a dict from names to normalizers; the default is every installed tool of the
    language. Other keywords are `Options`, or say what to read (`Reading`).
    """
    beside = {name: given.pop(name, None) for name in _BESIDE}
    reading = Reading.taken_from(given, beside["labels"])
    requests = requested(normalizers)
    options = Options.of_report(**given)
    metrics = in_order(list(options.metrics or catalog.metric_names()))
    specs = [spec for _, spec in requests]
    check_same_order(corpus, beside["labels"], beside["lemmas"], options.groups, *specs)

    with watched(progress):
        with part(0), waiting("reading the corpus"):
            reading = training_part(corpus, reading, options.test_set)
            language, outputs = given.get("language"), columns_in(requests)
            opened = open_corpus(corpus, reading, language, outputs)
            opened = opened.with_inputs(**beside, groups=options.groups).for_task(options.task)
            opened = with_test_set(opened, corpus, options, reading, language, outputs)
            options = options.or_language(opened.language)
            options = replace(options, protected=read_terms(options.protected))
            chooser = Chooser(opened, options)
            pipelines = chooser.pipelines(requests)
            panel = Panel(Original(opened, options), metrics)
            check_some_metric_runs(panel)
        pipelines = chooser.completed(pipelines, not requests, panel.inputs_used)
        # Character n-grams are tried last, at about the cost of one more normalizer.
        last_share = 1 / (len(pipelines) + 2) if panel.tries_characters else 0
        with part(1 - last_share):
            run = panel.score_all(pipelines)
        with part(last_share):
            report = assemble(panel, run)
            if not run.interrupted:
                reach(1, "finishing")

    if run.interrupted:
        raise Interrupted(report)
    return report
