"""The reports of several corpora."""

import os
from importlib import import_module
from pathlib import Path
from typing import Any

import msgspec

from normeval_hf.core.errors import InputError
from normeval_hf.core.escaping import as_json
from normeval_hf.core.messages import Wording, worded
from normeval_hf.report.data import Details, Summary
from normeval_hf.report.document import Document, read_saved
from normeval_hf.report.report import Report

FORMAT = 1  # each report inside has its own


class _Saved(msgspec.Struct):
    reports: dict[str, dict[str, Any]]
    failures: dict[str, str]


class Study(Document):
    def __init__(self, reports: dict[str, Report], failures: dict[str, str]) -> None:
        self.reports = reports
        self.failures = failures

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Study:
        return cls.from_dict(read_saved(path), str(path))

    @classmethod
    def from_dict(cls, data: dict[str, Any], path: str = "This") -> Study:
        try:
            saved = msgspec.convert(data, _Saved)
        except msgspec.ValidationError as error:
            raise InputError(f"{path} is not a saved study: {error}.") from error
        if data.get("format") != FORMAT or not saved.reports:
            raise InputError(f"{path} has no reports, or a later format than {FORMAT}.")
        reports = {
            name: Report.from_dict(report, f"{name} in {path}")
            for name, report in saved.reports.items()
        }
        return cls(reports, saved.failures)

    def worded(self, wording: Wording) -> Study:
        """With its notices in the words of another interface than Python."""
        reports = {name: report.worded(wording) for name, report in self.reports.items()}
        return Study(reports, {name: worded(why, wording) for name, why in self.failures.items()})

    def to_dict(self) -> dict[str, Any]:
        reports = {name: report.to_dict() for name, report in self.reports.items()}
        failures = {name: str(why) for name, why in self.failures.items()}
        return {"format": FORMAT, "failures": failures, "reports": reports}

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each corpus and normalizer."""
        import pandas as pd

        frame = pd.DataFrame(self._records()).drop(columns="signature")
        return frame.set_index(["corpus", "normalizer"])

    def _records(self) -> list[dict[str, Any]]:
        return [
            {"corpus": name} | record
            for name, report in self.reports.items()
            for record in report._records()
        ]

    @property
    def summaries(self) -> dict[str, Summary]:
        return {name: report.summary for name, report in self.reports.items()}

    def _whole_reports(self) -> dict[str, tuple[Summary, Details]]:
        return {name: (report.summary, report.details()) for name, report in self.reports.items()}

    def save_paper(self, folder: str | os.PathLike[str]) -> None:
        """As a report's, with the wins and the forest plots in its appendix."""
        from normeval_hf.report.paper.folder import write_paper

        write_paper(Path(folder), self._whole_reports(), is_study=True)

    def _render(self, format: str, **how: Any) -> str:
        if format == "json":
            return as_json(self.to_dict()) + "\n"
        draw = import_module(f"normeval_hf.report.render.{format}").render_study
        if format == "latex":
            return draw(self.summaries)
        return draw(self._whole_reports(), self.failures, **how)
