"""`Normalizer`: a pipeline as a scikit-learn transformer."""

import os
import warnings
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.exceptions import NotFittedError

from normeval_hf.core.errors import InputError, unknown
from normeval_hf.core.options import Options
from normeval_hf.core.writing import write_whole
from normeval_hf.corpus.columns import as_texts, check_same_order
from normeval_hf.corpus.corpus import Corpus, extras
from normeval_hf.normalizers.building import rebuilt
from normeval_hf.normalizers.choose import Chooser
from normeval_hf.normalizers.nested import unnested
from normeval_hf.normalizers.pipeline import Pipeline
from normeval_hf.normalizers.recipe import Recipe, read_recipe, recipe_of
from normeval_hf.normalizers.repair import learning_again
from normeval_hf.normalizers.steps import Step
from normeval_hf.scoring.fitting import Fitter, needs_fitting
from normeval_hf.scoring.original import Original
from normeval_hf.shipping import engines
from normeval_hf.shipping.serving import Server

_OUTPUTS = ("default", "pandas", "polars")
_UNNAMED = "text"


class Unfitted(InputError, NotFittedError):
    pass


class Normalizer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Steps from left to right: names as in `compare`, functions, or objects with `.stem`.

    Only `repair` needs `fit`, which takes the texts and their labels.
    """

    def __init__(
        self, steps: Any, *more: Any, language: str | None = None, tokenizer: Any = "words"
    ) -> None:
        self.steps = (steps, *more) if more else steps
        self.language = language
        self.tokenizer = tokenizer

    @classmethod
    def from_pipeline(cls, pipeline: Pipeline, options: Options) -> Normalizer:
        normalizer = cls(pipeline.steps, language=options.language_tag, tokenizer=options.tokenizer)
        normalizer.pipeline_ = normalizer._as_given()
        return normalizer

    @classmethod
    def from_recipe(
        cls, recipe: Recipe, allow_code: bool = False, learns: bool = False
    ) -> Normalizer:
        """Its `repair` is a fixed list, unless it `learns`."""
        options = recipe.options()
        steps = rebuilt(recipe, allow_code, options)
        pipeline = Pipeline("", learning_again(steps) if learns else steps)
        for notice in pipeline.notices:
            warnings.warn(notice, stacklevel=3)
        return cls.from_pipeline(pipeline, options)

    @classmethod
    def load(cls, path: str | os.PathLike[str], allow_code: bool = False) -> Normalizer:
        """One with a `python:` step is refused unless `allow_code` is set."""
        return cls.from_recipe(read_recipe(Path(path)), allow_code)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {"steps": self.steps, "language": self.language, "tokenizer": self.tokenizer}

    def __getstate__(self) -> dict[str, Any]:
        """With the steps' lists and code, since `Dataset.map` knows a function by its pickle."""
        self._as_given()
        return {name: value for name, value in vars(self).items() if name != "_server"}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return self._pipeline().is_fitted

    def fit(self, X: Any, y: Any = None) -> Normalizer:
        pipeline = self._as_given()
        column = _only_column(X)
        if y is None and not pipeline.is_fitted:
            raise InputError(f"{pipeline.name} learns from labels. Give fit(texts, labels).")
        if y is not None and pipeline.learns:
            check_same_order(column, y)
            corpus = Corpus(as_texts(column, "texts"), **extras({"labels": y}))
            original = Original(corpus, self._options())
            if needs_fitting(pipeline, original):
                pipeline = Fitter(pipeline, original).fit_on_all()
        self.pipeline_ = pipeline
        self.column_name_ = _name_of_column(column)
        return self

    def transform(self, X: Any) -> Any:
        """A list of texts, or the table that `set_output` asks for."""
        pipeline = self._pipeline()
        server: Server | None = getattr(self, "_server", None)
        if server is None or server.given is not pipeline:
            server = Server(self._fitted(), self._options())
            self._server = server
        column = _only_column(X)
        texts = server.normalize(column)
        if not hasattr(self, "_sklearn_output_config"):
            return texts
        return _as_output(texts, column, self._sklearn_output_config["transform"])

    def set_output(self, *, transform: str | None = None) -> Normalizer:
        """scikit-learn's global setting is ignored, as a vectorizer would misread a table."""
        if transform not in (None, *_OUTPUTS):
            raise unknown("output", transform, _OUTPUTS)
        if transform:
            self._sklearn_output_config = {"transform": transform}  # which `clone` copies
        return self

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        if input_features is None:
            input_features = [getattr(self, "column_name_", _UNNAMED)]
        return np.array(input_features, object)

    @property
    def kept(self) -> list[str]:
        """The words that `repair` keeps as they are."""
        pipeline, _ = unnested(self._fitted(), self._options())
        for step in pipeline.steps:
            if step.spec == "repair":
                return list(step.words or ())
        return []

    def save(self, path: str | os.PathLike[str]) -> None:
        """As JSON that holds its word lists and tables."""
        self._recipe().save(path)

    def save_keywords(self, path: str | os.PathLike[str]) -> None:
        """Its keep list, as the word file of a search engine's `keyword_marker`."""
        write_whole(Path(path), engines.keywords(self._recipe()).encode())

    def as_steps(self, chooser: Chooser) -> tuple[Step, ...]:
        """For `compare`. With no language of its own, it takes the corpus's."""
        self._forget_if_changed()
        if self.language or hasattr(self, "pipeline_"):
            return chooser.as_it_is(self._pipeline(), self._options())
        chooser.check_tokenizer(self.tokenizer, "The Normalizer")
        return self._build_steps(chooser)

    def _options(self) -> Options:
        return Options.of(language=self.language, tokenizer=self.tokenizer)

    def _specs(self) -> Sequence[Any]:
        return self.steps if isinstance(self.steps, tuple | list) else [self.steps]

    def _build_steps(self, chooser: Chooser) -> tuple[Step, ...]:
        return tuple(step for spec in self._specs() for step in chooser.steps(spec))

    def _as_given(self) -> Pipeline:
        """Built on first use, because scikit-learn wants `__init__` to do no work."""
        self._forget_if_changed()
        if not hasattr(self, "_built"):
            steps = self._build_steps(Chooser(None, self._options()))
            self._built = Pipeline("+".join(step.name for step in steps) or "none", steps)
        return self._built

    def _pipeline(self) -> Pipeline:
        as_given = self._as_given()
        return getattr(self, "pipeline_", as_given)

    def _forget_if_changed(self) -> None:
        """Both pipelines were made from the parameters as they were then."""
        parameters = (*self._specs(), self.language, self.tokenizer)
        if getattr(self, "_parameters", parameters) != parameters:
            for attribute in ("_built", "pipeline_"):
                self.__dict__.pop(attribute, None)
        self._parameters = parameters

    def _fitted(self) -> Pipeline:
        pipeline = self._pipeline()
        if not pipeline.is_fitted:
            raise Unfitted(f"{pipeline.name} is not fitted. Call fit(texts, labels) first.")
        return pipeline

    def _recipe(self) -> Recipe:
        return recipe_of(self._fitted(), self._options())


def _only_column(texts: Any) -> Any:
    """scikit-learn passes one column as a table, from `set_output` or a `ColumnTransformer`."""
    if getattr(texts, "shape", ())[1:] != (1,) or hasattr(texts, "column_names"):
        return texts
    return texts.iloc[:, 0] if hasattr(texts, "iloc") else texts[:, 0]


def _name_of_column(column: Any) -> str:
    name = getattr(column, "name", None)
    return name if name and isinstance(name, str) else _UNNAMED


def _as_output(texts: list[str], column: Any, output: str) -> Any:
    if output == "default":
        return texts
    table = import_module(output).DataFrame({_name_of_column(column): texts})
    if output == "pandas" and hasattr(column, "iloc"):
        table.index = column.index
    return table
