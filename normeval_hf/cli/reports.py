"""`normeval-hf compare` and `show`."""

import sys
from contextlib import chdir, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

import normeval_hf
from normeval_hf.cli.bars import progress_on_stderr
from normeval_hf.cli.delivery import Delivery
from normeval_hf.cli.inputs import check_not_inputs, refuse_overwriting
from normeval_hf.cli.study_file import read_study
from normeval_hf.core.errors import InputError, joined
from normeval_hf.core.escaping import as_json, plain
from normeval_hf.core.names import numbered
from normeval_hf.core.writing import write_whole
from normeval_hf.report.document import Interrupted, read_saved
from normeval_hf.report.render.next_step import Shell
from normeval_hf.report.report import Report
from normeval_hf.report.study import Study
from normeval_hf.shipping import engines

PART_FAILED = 1
GATE_FAILED = 3


def compare(
    corpora: list[str],
    fail_on: str | None,
    outputs: list[Path],
    paper: Path | None,
    format: str,
    full: bool,
    lists: bool,
    typed: list[str],
    **given: Any,
) -> int:
    saved = next((str(path) for path in outputs if path.suffix.lower() == ".json"), None)
    shell = Shell(saved, saving=[*typed, "-o", _unused_name()])
    delivery = Delivery(outputs, paper, format, full, lists, shell)
    result: Report | Study
    try:
        # A user's function may print, and standard output is the report's.
        with redirect_stdout(sys.stderr):
            if len(corpora) == 1 and corpora[0].lower().endswith(".toml"):
                result = _run_study_file(Path(corpora[0]), given, delivery)
            else:
                result = _run_corpora(corpora, given, delivery)
    except Interrupted as stopped:
        # A part of a report must not replace a whole one.
        new_outputs = [path for path in outputs if not path.exists()]
        replace(delivery, outputs=new_outputs, paper=None).deliver(stopped.report)
        raise
    delivery.deliver(result)
    reports = list(result.reports.values()) if isinstance(result, Study) else [result]
    if fail_on and given.get("retriever"):
        _check_searched(reports)
    if fail_on and _gate_fails(reports, fail_on):
        return GATE_FAILED
    if result.failures or any(report.failures for report in reports):
        return PART_FAILED
    return 0


def _unused_name() -> str:
    """For the command that we suggest, which must not replace an earlier report."""
    taken = {path.stem for path in Path().glob("report*.json")}
    (stem,) = numbered(["report"], "-", taken)
    return f"{stem}.json"


def _run_study_file(path: Path, given: dict[str, Any], delivery: Delivery) -> Study:
    entries = read_study(path, given)
    delivery.check()
    refuse_overwriting(delivery.outputs, [path])
    outputs = [output.absolute() for output in delivery.outputs]
    with chdir(path.parent):  # the file's paths start there
        for entry in entries.values():
            check_not_inputs(outputs, entry)
        with progress_on_stderr() as progress:
            return normeval_hf.study(entries, progress=progress)


def _run_corpora(corpora: list[str], given: dict[str, Any], delivery: Delivery) -> Report | Study:
    delivery.check()
    check_not_inputs(delivery.outputs, given | {"corpus": corpora})
    with progress_on_stderr() as progress:
        if len(corpora) > 1:
            return normeval_hf.study(corpora, progress=progress, **given)
        return normeval_hf.compare(corpora[0], progress=progress, **given)


def _check_searched(reports: list[Report]) -> None:
    """A gate that was set up for a search engine must not pass on a classifier's verdict."""
    if any(report.summary.layout.task != "retrieval" for report in reports):
        raise InputError(
            "--fail-on cannot judge the --retriever, because no search ran. See the notices."
        )


def _gate_fails(reports: list[Report], fail_on: str) -> bool:
    failed = []
    for report in reports:
        verdicts = _gated_verdicts(report)
        if not report.failures and (not verdicts or "untested" in verdicts.values()):
            raise InputError(
                "--fail-on needs a verdict: labels or queries, and a normalizer to judge."
            )
        for name, verdict in verdicts.items():
            if verdict in ("harmful", fail_on):
                failed.append(f"{name} is {verdict} on {report.summary.corpus.name}")
    if failed:
        print(f"normeval-hf: {plain(joined(failed))}.", file=sys.stderr)
    return bool(failed)


def _gated_verdicts(report: Report) -> dict[str, str]:
    """Of every normalizer but the baseline, and the controls that nobody named."""
    summary = report.summary
    return {
        name: result.verdict
        for name, result in summary.results.items()
        if result.verdict != "baseline" and name not in summary.methods.added_controls
    }


def show(
    path: Path,
    corpus: str | None,
    outputs: list[Path],
    paper: Path | None,
    format: str,
    full: bool,
    lists: bool,
    **view_flags: Any,
) -> None:
    """`view_flags` are --diff, --table, --normalizer and --keywords; each shows only a part."""
    views = {view: name for view, name in view_flags.items() if name}
    result = _load(path)
    if corpus or (views and isinstance(result, Study)):
        result = _report_in(result, corpus)
    refuse_overwriting(outputs, [path])
    if isinstance(result, Study) or not views:
        saving = ["show", str(path), f"--corpus={corpus}", "-o", _unused_name()]
        shell = Shell(None if corpus else str(path), saving)
        delivery = Delivery(outputs, paper, format, full, lists, shell)
        delivery.check()
        delivery.deliver(result)
        return
    if format != "table" or paper or ("diff" in views and outputs):
        raise InputError(f"--{next(iter(views))} does not go with that output option.")
    view, name = views.popitem()
    if outputs:
        for output in outputs:
            _save_view(result, view, name, output)
    else:
        _print_view(result, view, name)


def _load(path: Path) -> Report | Study:
    saved = read_saved(path)
    if "reports" in saved:
        return Study.from_dict(saved, str(path))
    return Report.from_dict(saved, str(path))


def _report_in(result: Report | Study, corpus: str | None) -> Report:
    reports = result.reports if isinstance(result, Study) else {}
    if corpus not in reports:
        raise InputError(
            f"--corpus names a report of a study. This has: {', '.join(reports) or 'none'}."
        )
    return reports[corpus]


def _save_view(report: Report, view: str, name: str, output: Path) -> None:
    if view == "table":
        report.save_table(name, output)
    elif view == "normalizer":
        report.recipe(name).save(output)
    else:
        write_whole(output, engines.keywords(report.recipe(name)).encode())


def _print_view(report: Report, view: str, name: Any) -> None:
    if view == "diff":
        first, second = name
        print(report.diff(first, second))
    elif view == "normalizer":
        print(as_json(msgspec.to_builtins(report.recipe(name)), indent=1))
    elif view == "keywords":
        keywords = engines.keywords(report.recipe(name)).splitlines()
        print("\n".join(map(plain, keywords)))
    else:
        print("word\tform\tcount")
        for word, form, count in report.word_table(name):
            print(plain(word), plain(form), count, sep="\t")
