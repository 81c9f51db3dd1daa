"""A finished comparison."""

import os
import threading
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from normeval_hf.core import catalog
from normeval_hf.core.errors import InputError, cause, unknown
from normeval_hf.core.escaping import as_json, spreadsheet
from normeval_hf.core.messages import Wording, worded
from normeval_hf.core.options import Options
from normeval_hf.core.writing import write_whole
from normeval_hf.normalizers.pipeline import Pipeline
from normeval_hf.normalizers.recipe import Recipe
from normeval_hf.report.data import FORMAT, Details, Summary, restored, saved
from normeval_hf.report.diff import Diff, diff
from normeval_hf.report.document import Document, read_saved
from normeval_hf.report.measured import measured, saved_options, training_of
from normeval_hf.report.migration import upgraded
from normeval_hf.shipping import engines

if TYPE_CHECKING:
    from normeval_hf.shipping.transformer import Normalizer


class Live(NamedTuple):
    """What a run had that saving loses, such as users' functions and estimators."""

    options: Options
    pipelines: dict[str, Pipeline]  # fitted


class Report(Document):
    def __init__(
        self,
        summary: Summary,
        details: Details | Callable[[], Details],
        live: Live | None = None,
    ) -> None:
        """The findings and word tables are worked out when they are first read."""
        self.summary = summary
        self._details = details
        self._reading = threading.Lock()
        self._live = live

    def details(self) -> Details:
        with self._reading:
            if callable(self._details):
                self._details = self._details()  # which lets go of the corpus
            return self._details

    def worded(self, wording: Wording) -> Report:
        """With its notices in the words of another interface than Python."""
        notices = [worded(notice, wording) for notice in self.summary.notices]
        failures = {name: worded(why, wording) for name, why in self.summary.failures.items()}
        summary = msgspec.structs.replace(self.summary, notices=notices, failures=failures)
        return Report(summary, self.details, self._live)

    def __reduce__(self) -> tuple[Any, ...]:
        return Report, (self.summary, self.details())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Report:
        data = read_saved(path)
        if "reports" in data:
            raise InputError(f"{path} is a study. Open it with Study.load.")
        return cls.from_dict(data, str(path))

    @classmethod
    def from_dict(cls, data: dict[str, Any], path: str = "This") -> Report:
        if data.get("format") not in range(1, FORMAT + 1):
            raise InputError(
                f"{path} has format {data.get('format')}; this version reads up "
                f"to {FORMAT}. Upgrade."
            )
        try:
            return cls(*restored(upgraded(data)))
        except (ValueError, msgspec.ValidationError) as error:
            raise InputError(f"{path} is a damaged report: {error}.") from error
        except (LookupError, TypeError, AttributeError) as error:
            raise InputError(f"{path} is a damaged report ({cause(error)}).") from error

    @property
    def signature(self) -> str:
        return self.summary.signature

    @property
    def notices(self) -> list[str]:
        return list(map(str, self.summary.notices))

    @property
    def results(self) -> dict[str, dict[str, Any]]:
        return {name: result.flat() for name, result in self.summary.results.items()}

    @property
    def recommendation(self) -> dict[str, Any]:
        return dict(msgspec.to_builtins(self.summary.recommendation))

    @property
    def failures(self) -> dict[str, str]:
        return {name: str(why) for name, why in self.summary.failures.items()}

    def to_dict(self) -> dict[str, Any]:
        return saved(self.summary, self.details())

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each normalizer."""
        import pandas as pd

        return pd.DataFrame(self._records()).drop(columns="signature").set_index("normalizer")

    def _records(self) -> list[dict[str, Any]]:
        return [
            {"normalizer": name}
            | {key: value for key, value in result.items() if not isinstance(value, dict | list)}
            | {"signature": self.signature}
            for name, result in self.results.items()
        ]

    def _known(self, name: str) -> str:
        if name not in self.summary.results:
            raise unknown("normalizer", name, self.summary.results)
        return name

    def recipe(self, name: str) -> Recipe:
        """A fitted normalizer as plain data. No code runs."""
        recipe = self.details().normalizers.get(self._known(name), "this report does not hold it")
        if isinstance(recipe, str):
            raise InputError(f"{name} cannot be shipped: {recipe}.")
        return recipe

    def normalizer(self, name: str | None, allow_code: bool = False) -> Normalizer:
        """Fitted on all training rows. A recommendation's None is the baseline, or no change."""
        from normeval_hf.shipping.transformer import Normalizer  # which imports scikit-learn

        name = name or self.summary.layout.baseline
        if name is None:
            return Normalizer("none")
        if self._live and name in self._live.pipelines:
            return Normalizer.from_pipeline(self._live.pipelines[name], self._live.options)
        learns = name in self.summary.methods.learners
        return Normalizer.from_recipe(self.recipe(name), allow_code, learns)

    def pipeline(
        self, name: str | None = None, classifier: str | None = None, allow_code: bool = False
    ) -> Any:
        """The measured scikit-learn pipeline, from raw text to predictions, not yet fitted.

        It has the recommended normalizer and the classifier that scored best, unless others are
        named. The name "none" is the original text.
        """
        from normeval_hf.shipping.transformer import Normalizer

        summary = self.summary
        training = training_of(summary)
        if training is None:
            raise InputError(
                "There is no pipeline, because no classifier was trained for this report's advice. "
                "Take report.normalizer(name), and put it before your own model or search engine."
            )
        name = name or summary.advised
        if name == "none" and name not in summary.results:
            name = None
        normalizer = self.normalizer(self._known(name), allow_code) if name else Normalizer("none")
        options = self._live.options if self._live else saved_options(summary, training)
        build = catalog.metric_file(str(summary.layout.task), "pipeline").pipeline
        return build(
            normalizer, *measured(summary, training, name, classifier), training.task, options
        )

    def word_table(self, name: str) -> list[tuple[str, str, int]]:
        """Every word with its most frequent form under a normalizer, and its count."""
        table = self.details().words[self._known(name)]
        return list(zip(table.word, table.form, table.count, strict=True))

    def save_table(self, name: str, path: str | os.PathLike[str]) -> None:
        """`word_table` as .tsv or .csv, or as `stemmer_override` rules in .txt."""
        suffix, table = Path(path).suffix.lower(), self.word_table(name)
        if suffix == ".txt":
            content = engines.override_rules((word, form) for word, form, _ in table).encode()
        elif separator := {".csv": ",", ".tsv": "\t"}.get(suffix):
            content = spreadsheet([("word", "form", "count"), *table], separator).encode(
                "utf-8-sig"
            )
        else:
            raise InputError(
                f"A word table is saved as .tsv, .csv or .txt, not {Path(path).name!r}."
            )
        write_whole(Path(path), content)

    def save_paper(self, folder: str | os.PathLike[str]) -> None:
        """Tables, figures, a methods paragraph and its references, for LaTeX."""
        from normeval_hf.report.paper.folder import write_paper

        reports = {self.summary.corpus.name: (self.summary, self.details())}
        write_paper(Path(folder), reports, is_study=False)

    def diff(self, a: str, b: str) -> Diff:
        """The groups of words that one normalizer merges and the other splits."""
        return diff(a, self.word_table(a), b, self.word_table(b))

    def _render(self, format: str, **how: Any) -> str:
        if format == "json":
            data = self.to_dict()
            long = [f' "{key}": {as_json(data.pop(key))}' for key in ("words", "normalizers")]
            return ",\n".join([as_json(data, 1)[:-2], *long]) + "\n}\n"  # each on one line
        draw = import_module(f"normeval_hf.report.render.{format}").render
        if format == "latex":  # which has no findings, so they are not worked out
            return draw(self.summary)
        return draw(self.summary, self.details(), **how)
