"""Writing a results section to a folder, never over a file that someone has edited."""

from pathlib import Path

from normeval_hf.core.errors import InputError, cause
from normeval_hf.core.names import fingerprint
from normeval_hf.core.writing import write_whole
from normeval_hf.report.data import Details, Summary

_NAMES = ("main.tex", "methods.tex", "references.bib")
_PATTERNS = (*_NAMES, "table-*.tex", "figure-*.tex", "figure-*.svg")


def _stamped(name: str, content: str) -> str:
    stamp = f"Written by normeval-hf; digest {fingerprint(content)}"
    return f"<!-- {stamp} -->\n{content}" if name.endswith(".svg") else f"% {stamp}\n{content}"


def _untouched(path: Path) -> bool:
    """Whether the stamp on its first line is still that of the rest."""
    text = path.read_text("utf-8", "replace") if path.is_file() else ""
    return text == _stamped(path.name, text.partition("\n")[2])


def check_folder(folder: Path, names: tuple[str, ...] = _NAMES) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and the paper needs a folder.")
    for name in names:
        path = folder / name
        if path.exists() and not _untouched(path):
            raise InputError(
                f"{path} is yours, or was edited. Choose another folder for the paper."
            )


def write_paper(folder: Path, reports: dict[str, tuple[Summary, Details]], is_study: bool) -> None:
    from normeval_hf.report.paper.files import paper

    files = paper(reports, is_study)
    check_folder(folder, tuple(files))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            text = content.encode("utf-8", "backslashreplace").decode()
            write_whole(folder / name, _stamped(name, text).encode())
        for pattern in _PATTERNS:
            for path in folder.glob(pattern):
                if path.name not in files and _untouched(path):  # of an earlier run
                    path.unlink()
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {cause(error)}.") from error
