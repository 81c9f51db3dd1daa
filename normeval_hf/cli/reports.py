"""`normeval-hf compare` and `show`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import normeval_hf
from normeval_hf.cli.bars import progress_on_stderr
from normeval_hf.core.errors import InputError
from normeval_hf.core.escaping import plain
from normeval_hf.report.report import Interrupted, Report, format_of


def compare(corpus: str, outputs: list[Path], format: str, lists: bool, **given: Any) -> int:
    _check_outputs(
        outputs, [corpus, *(name.partition(":")[2] for name in given["normalizers"] or ())]
    )
    try:
        # A user's function may print, and standard output is the report's.
        with redirect_stdout(sys.stderr), progress_on_stderr() as progress:
            report = normeval_hf.compare(corpus, progress=progress, **given)
    except Interrupted as stopped:
        _deliver(stopped.report, [path for path in outputs if not path.exists()], format, lists)
        raise
    _deliver(report, outputs, format, lists)
    return 1 if report.failures else 0


def show(
    path: Path,
    outputs: list[Path],
    format: str,
    lists: bool,
    diff: list[str] | None,
    table: str | None,
) -> None:
    report = Report.load(path)
    if (diff and outputs) or ((diff or table) and format != "table"):
        raise InputError("--diff does not go with -o or --format, nor --table with --format.")
    if diff:
        print(report.diff(*diff))
    elif table and outputs:
        for output in outputs:
            report.save_table(table, output)
    elif table:
        print("word\tform\tcount")
        for word, form, count in report.word_table(table):
            print(plain(word), plain(form), count, sep="\t")
    else:
        _check_outputs(outputs, [])
        _deliver(report, outputs, format, lists)


def _check_outputs(outputs: list[Path], inputs: list[str]) -> None:
    for output in outputs:
        format_of(output)
        if output.exists() and any(Path(one).is_file() and output.samefile(one) for one in inputs):
            raise InputError(f"{output} is an input. Save the report under another name.")


def _deliver(report: Report, outputs: list[Path], format: str, lists: bool) -> None:
    """Every destination is tried, so that one full disk or closed pipe loses nothing else."""
    problems = []
    for output in outputs:
        try:
            report.save(output)
        except InputError as error:
            problems.append(str(error))
    how = {"lists": lists, "colour": sys.stdout.isatty()} if format == "table" else {}
    sys.stdout.write(report.render(format, **how))
    if problems:
        raise InputError(" ".join(problems))
