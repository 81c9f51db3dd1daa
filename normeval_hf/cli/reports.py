"""`normeval-hf compare` and `show`."""

import sys
from contextlib import chdir, nullcontext, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

import normeval_hf
from normeval_hf.cli.bars import progress_on_stderr
from normeval_hf.cli.inputs import check_not_inputs, refuse_overwriting
from normeval_hf.cli.study_file import read_study
from normeval_hf.cli.wording import as_flag
from normeval_hf.core.errors import InputError, joined
from normeval_hf.core.escaping import as_json, plain
from normeval_hf.core.writing import write_whole
from normeval_hf.report.document import Interrupted, format_of, read_saved
from normeval_hf.report.paper.folder import check_folder
from normeval_hf.report.render import layout, study_tables
from normeval_hf.report.report import Report
from normeval_hf.report.study import Study
from normeval_hf.shipping import engines

GATE_FAILED = 3


@dataclass(frozen=True)
class _Delivery:
    outputs: list[Path]
    paper: Path | None
    format: str
    lists: bool

    def check(self) -> None:
        for output in self.outputs:
            format_of(output)
        if self.paper:
            check_folder(self.paper)

    def __call__(self, result: Report | Study) -> None:
        """Every destination is tried, so that one full disk or closed pipe loses nothing else."""
        result = result.worded(as_flag)
        problems, places = [], [(result.save, output) for output in self.outputs]
        for save, place in places + ([(result.save_paper, self.paper)] if self.paper else []):
            try:
                save(place)
            except InputError as error:
                problems.append(str(error))
        how = {"lists": self.lists, "colour": sys.stdout.isatty()} if self.format == "table" else {}
        sys.stdout.write(result.render(self.format, **how))
        if self.format in ("csv", "latex"):  # which are only tables
            for line in _notices(result):
                print(f"normeval-hf: {plain(line)}", file=sys.stderr)
        if problems:
            raise InputError(" ".join(problems))


def _notices(result: Report | Study) -> list[str]:
    """How it was read and what failed, among the others."""
    if isinstance(result, Study):
        return study_tables.failed(result.failures) + study_tables.notices(result.summaries)
    return list(filter(None, [layout.reading_line(result.summary), *result.notices]))


def compare(corpora: list[str], fail_on: str | None, **given: Any) -> int:
    deliver = _Delivery(*(given.pop(name) for name in ("outputs", "paper", "format", "lists")))
    plan = Path(corpora[0]) if len(corpora) == 1 and corpora[0].lower().endswith(".toml") else None
    entries = read_study(plan, given) if plan else {}
    deliver.check()
    if plan:
        refuse_overwriting(deliver.outputs, [plan])
        outputs = [output.absolute() for output in deliver.outputs]
        with chdir(plan.parent):
            for entry in entries.values():
                check_not_inputs(outputs, entry)
    else:
        check_not_inputs(deliver.outputs, given | {"corpus": corpora})
    result: Report | Study
    try:
        # A user's function may print, and standard output is the report's.
        with redirect_stdout(sys.stderr), progress_on_stderr() as progress:
            if plan or len(corpora) > 1:
                with chdir(plan.parent) if plan else nullcontext():  # its paths start there
                    how = {} if plan else given
                    result = normeval_hf.study(entries or corpora, progress=progress, **how)
            else:
                result = normeval_hf.compare(corpora[0], progress=progress, **given)
    except Interrupted as stopped:
        new = [path for path in deliver.outputs if not path.exists()]
        _Delivery(new, None, deliver.format, deliver.lists)(stopped.report)
        raise
    deliver(result)
    reports = list(result.reports.values()) if isinstance(result, Study) else [result]
    if fail_on and _gate_fails(reports, fail_on):
        return GATE_FAILED
    return int(any(one.failures for one in (result, *reports)))


def _gate_fails(reports: list[Report], fail_on: str) -> bool:
    failed = []
    for report in reports:
        rivals = {n: one for n, one in report.summary.results.items() if one.verdict != "baseline"}
        tools = {name: one for name, one in rivals.items() if not one.control} or rivals
        if not report.failures and (not tools or "untested" in [o.verdict for o in tools.values()]):
            raise InputError(
                "--fail-on needs a verdict: labels or queries, and a normalizer to judge."
            )
        failed += [
            f"{name} is {one.verdict} on {report.summary.corpus.name}"
            for name, one in tools.items()
            if one.verdict in ("harmful", fail_on)
        ]
    if failed:
        print(f"normeval-hf: {plain(joined(failed))}.", file=sys.stderr)
    return bool(failed)


def show(path: Path, corpus: str | None, **given: Any) -> None:
    deliver = _Delivery(*(given.pop(name) for name in ("outputs", "paper", "format", "lists")))
    data, views = read_saved(path), {view: name for view, name in given.items() if name}
    result = (Study if "reports" in data else Report).from_dict(data, str(path))
    if corpus or (views and isinstance(result, Study)):
        reports = result.reports if isinstance(result, Study) else {}
        if corpus not in reports:
            raise InputError(
                f"--corpus names a report of a study. This has: {', '.join(reports) or 'none'}."
            )
        result = reports[corpus]
    refuse_overwriting(deliver.outputs, [path])
    if not views or isinstance(result, Study):
        deliver.check()
        deliver(result)
    elif deliver.format != "table" or deliver.paper or ("diff" in views and deliver.outputs):
        raise InputError(f"--{next(iter(views))} does not go with that output option.")
    else:
        _show_part(result, *views.popitem(), deliver.outputs)


def _show_part(report: Report, view: str, name: Any, outputs: list[Path]) -> None:
    for output in outputs:
        if view == "table":
            report.save_table(name, output)
        elif view == "normalizer":
            report.recipe(name).save(output)
        else:
            write_whole(output, engines.keywords(report.recipe(name)).encode())
    if outputs:
        return
    if view == "diff":
        print(report.diff(*name))
    elif view == "normalizer":
        print(as_json(msgspec.to_builtins(report.recipe(name)), 1))
    elif view == "keywords":
        print(*map(plain, engines.keywords(report.recipe(name)).splitlines()), sep="\n")
    else:
        print("word\tform\tcount")
        for word, form, count in report.word_table(name):
            print(plain(word), plain(form), count, sep="\t")
