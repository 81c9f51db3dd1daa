"""What each command does. Each imports what it needs, so that none pays for another."""

import sys
from contextlib import redirect_stdout
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from normeval_hf.errors import InputError

if TYPE_CHECKING:
    from normeval_hf.report.report import Report


def compare(
    corpus: str,
    normalizers: list[str] | None,
    outputs: list[Path],
    format: str,
    lists: bool,
    **options: Any,
) -> int:
    from normeval_hf.cli.bars import progress_on_stderr
    from normeval_hf.report import compare as comparing

    _check_outputs(outputs, [corpus, *(name.partition(":")[2] for name in normalizers or ())])
    try:
        # A user's function may print, and standard output is the report's.
        with redirect_stdout(sys.stderr), progress_on_stderr() as progress:
            report = comparing.compare(corpus, normalizers, progress=progress, **options)
    except comparing.Interrupted as stopped:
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
    from normeval_hf.report.render.layout import plain
    from normeval_hf.report.report import Report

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
    from normeval_hf.report.report import format_of

    for output in outputs:
        format_of(output)
        if output.exists() and any(Path(one).is_file() and output.samefile(one) for one in inputs):
            raise InputError(f"{output} is an input. Save the report under another name.")


def _deliver(report: "Report", outputs: list[Path], format: str, lists: bool) -> None:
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


def inventory() -> None:
    from normeval_hf.cli.inventory import inventory_text

    sys.stdout.write(inventory_text(colour=sys.stdout.isatty()))


def app(port: int | None) -> None:
    if not find_spec("gradio"):
        raise InputError('The app needs Gradio: pip install "gradio>=6.34,<7"')
    import_module("normeval_hf.spaces_app.app").launch(server_name="127.0.0.1", server_port=port)


def register(namespace: str) -> None:
    from normeval_hf.hf.register import register_modules

    for name in register_modules(namespace):
        print(f'evaluate.load("{name}")')


def export(folder: Path, **how: Any) -> None:
    from normeval_hf.hf.export import export_repositories

    for repository in export_repositories(folder, **how):
        print(f"{repository.kind:8}{repository.folder}")


def publish(**how: Any) -> int:
    from normeval_hf.hf.publish import publish_repositories
    from normeval_hf.report.render.layout import plain

    refused = False
    for one in publish_repositories(**how):
        print(plain(one.line), file=sys.stderr if one.refused else sys.stdout, flush=True)
        refused |= one.refused
    return int(refused)
