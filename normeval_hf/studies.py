"""`study`: the same comparison on several corpora."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from normeval_hf.comparison import compare
from normeval_hf.core.errors import InputError
from normeval_hf.core.messages import Message
from normeval_hf.core.names import numbered
from normeval_hf.core.progress import Watcher, part, watched
from normeval_hf.report.document import Interrupted
from normeval_hf.report.report import Report
from normeval_hf.report.study import Study


def study(
    corpora: Any, normalizers: Any = None, *, progress: Watcher | None = None, **given: Any
) -> Study:
    """`compare` on each of a dict of corpora, or of a list of names and paths.

    A corpus with settings of its own is a dict of `compare`'s arguments, as in
    `{"corpus": "news.csv", "language": "bn"}`. One that fails does not lose the others.
    """
    entries = _named(corpora)
    failures: dict[str, str] = {}
    reports: dict[str, Report] = {}
    with watched(progress):
        for name, entry in entries.items():
            arguments = {"normalizers": normalizers, **given, **_arguments_of(entry)}
            try:
                with part(1 / len(entries), name):
                    reports[name] = compare(**arguments)
                    reports[name].details()  # which lets go of the corpus
            except InputError as error:
                failures[name] = error.message
            except KeyboardInterrupt as stop:
                if isinstance(stop, Interrupted):
                    reports[name] = stop.report
                if not reports:
                    raise
                for unfinished in entries:
                    if unfinished not in reports:
                        failures.setdefault(unfinished, "It was interrupted.")
                raise Interrupted(Study(reports, failures)) from None
    if not reports:
        raise InputError(*(Message(f"{name}:", why) for name, why in failures.items()))
    return Study(reports, failures)


def _arguments_of(entry: Any) -> Mapping[str, Any]:
    if isinstance(entry, Mapping) and "corpus" in entry:
        return entry
    return {"corpus": entry}


def _named(corpora: Any) -> dict[str, Any]:
    if isinstance(corpora, list | tuple) and all(isinstance(path, str | Path) for path in corpora):
        names = numbered((Path(path).name or str(path) for path in corpora), " ")
        corpora = dict(zip(names, corpora, strict=True))
    if not isinstance(corpora, Mapping) or not corpora:
        raise InputError("corpora must be a dict from names to corpora, or a list of paths.")
    return {str(name): entry for name, entry in corpora.items()}
