"""`Normalizer`: a pipeline as a scikit-learn transformer."""

import os
import warnings
from pathlib import Path
from typing import Any

from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.exceptions import NotFittedError

from normeval_hf.core.errors import InputError
from normeval_hf.core.options import Options
from normeval_hf.core.writing import write_whole
from normeval_hf.corpus.columns import as_texts, check_same_order
from normeval_hf.corpus.corpus import Corpus, extras
from normeval_hf.normalizers.building import rebuilt
from normeval_hf.normalizers.choose import Chooser
from normeval_hf.normalizers.pipeline import Pipeline
from normeval_hf.normalizers.recipe import Recipe, read_recipe, recipe_of
from normeval_hf.normalizers.repair import Repair
from normeval_hf.normalizers.runner import Runner
from normeval_hf.normalizers.steps import Step
from normeval_hf.scoring.fitting import Fitter, needs_fitting
from normeval_hf.scoring.original import Original
from normeval_hf.shipping import engines


class Unfitted(InputError, NotFittedError):
    pass


class Normalizer(TransformerMixin, BaseEstimator):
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
    def from_pipeline(cls, pipeline: Pipeline, options: Options) -> "Normalizer":
        return cls(pipeline.steps, language=options.language_tag, tokenizer=options.tokenizer)

    @classmethod
    def from_recipe(cls, recipe: Recipe, allow_code: bool = False) -> "Normalizer":
        options = recipe.options()
        pipeline = Pipeline("", rebuilt(recipe, allow_code, options))
        for notice in pipeline.notices:
            warnings.warn(notice, stacklevel=3)
        return cls.from_pipeline(pipeline, options)

    @classmethod
    def load(cls, path: str | os.PathLike[str], allow_code: bool = False) -> "Normalizer":
        """One with a `python:` step is refused unless `allow_code` is set."""
        return cls.from_recipe(read_recipe(Path(path)), allow_code)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {"steps": self.steps, "language": self.language, "tokenizer": self.tokenizer}

    def set_params(self, **params: Any) -> "Normalizer":
        # Both pipelines were made from the old parameters.
        for attribute in ("_built", "pipeline_"):
            if hasattr(self, attribute):
                delattr(self, attribute)
        return super().set_params(**params)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return self._pipeline().is_fitted

    def fit(self, X: Any, y: Any = None) -> "Normalizer":
        pipeline = self._as_given()
        if y is None and not pipeline.is_fitted:
            raise InputError(f"{pipeline.name} learns from labels. Give fit(texts, labels).")
        if y is not None and pipeline.learns:
            check_same_order(X, y)
            corpus = Corpus(as_texts(X, "texts"), **extras({"labels": y}))
            original = Original(corpus, self._options())
            if needs_fitting(pipeline, original):
                pipeline = Fitter(pipeline, original).fit_on_all()
        self.pipeline_ = pipeline
        return self

    def transform(self, X: Any) -> list[str]:
        normalized = Runner(self._options()).run(self._fitted(), as_texts(X, "texts"))
        return list(normalized.to_pylist())

    @property
    def kept(self) -> list[str]:
        """The words that `repair` keeps as they are."""
        for step in self._fitted().steps:
            if isinstance(step, Repair):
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
        chooser.check_tokenizer(self.tokenizer, "The Normalizer")
        if self.language or hasattr(self, "pipeline_"):
            return self._pipeline().steps
        return self._build_steps(chooser)

    def _options(self) -> Options:
        return Options.of(language=self.language, tokenizer=self.tokenizer)

    def _build_steps(self, chooser: Chooser) -> tuple[Step, ...]:
        specs = self.steps if isinstance(self.steps, tuple | list) else [self.steps]
        return tuple(step for spec in specs for step in chooser.steps(spec))

    def _as_given(self) -> Pipeline:
        """Built on first use, because scikit-learn wants `__init__` to do no work."""
        if not hasattr(self, "_built"):
            steps = self._build_steps(Chooser(None, self._options()))
            self._built = Pipeline("+".join(step.name for step in steps) or "none", steps)
        return self._built

    def _pipeline(self) -> Pipeline:
        return self.pipeline_ if hasattr(self, "pipeline_") else self._as_given()

    def _fitted(self) -> Pipeline:
        pipeline = self._pipeline()
        if not pipeline.is_fitted:
            raise Unfitted(f"{pipeline.name} is not fitted. Call fit(texts, labels) first.")
        return pipeline

    def _recipe(self) -> Recipe:
        return recipe_of(self._fitted(), self._options())
