"""What MPD measured, as a scikit-learn pipeline from raw text to predictions."""

from functools import partial
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.preprocessing import FunctionTransformer

from normeval_hf.core.errors import InputError
from normeval_hf.core.options import Options, TaskName
from normeval_hf.core.records import Classifier
from normeval_hf.corpus.columns import as_texts
from normeval_hf.models.embedder import Embedder
from normeval_hf.shipping.transformer import Normalizer
from normeval_hf.text.words import Tokenizer, words

from .classifiers import Named, named_classifiers
from .estimators import adapter_for, built
from .features import BLOCK_WEIGHT, CHARACTER_LEAST_ROWS, CHARACTER_NGRAMS
from .measured_pipeline import MeasuredPipeline
from .multi_label import MultiLabel

Steps = list[tuple[str, Any]]


def pipeline(
    normalizer: Any,
    representation: str | None,
    classifier: Classifier,
    task: TaskName,
    options: Options,
) -> Pipeline:
    estimator = _estimator(classifier, task, options)
    steps: Steps = [("normalizer", normalizer)]
    if not classifier.reads_text:
        steps = _features(steps, representation, options)
        if adapter := adapter_for(estimator, is_sparse=representation != "embeddings"):
            steps.append(("adapter", adapter))
    if task == "multi-label":
        estimator = MultiLabel(estimator)
    return MeasuredPipeline([*steps, ("classifier", estimator)])


def _estimator(classifier: Classifier, task: TaskName, options: Options) -> Any:
    if classifier.built_in:
        return built(Named(classifier.built_in, options.seed, classifier.tolerance is not None))
    if classifier.fine_tuning:
        raise InputError(
            f"{classifier.key} is a fine-tuned transformer, not a scikit-learn classifier. "
            "Train it on the output of report.normalizer(name)."
        )
    if "classifiers" not in options.named:
        raise InputError(
            f"{classifier.key} is a classifier of your own, which a saved report does not hold. "
            "Put report.normalizer(name) before it, or choose another classifier."
        )
    return named_classifiers(options, task)[classifier.key]


def _features(normalizing: Steps, representation: str | None, options: Options) -> Steps:
    tokenizer = Tokenizer(options)
    words_in: Any = tokenizer.words
    if options.tokenizer == "words":  # the same, under a public name
        words_in = partial(words, language=options.language_tag)

    if representation == "embeddings":
        return [*normalizing, ("embeddings", FunctionTransformer(partial(_embed, options)))]
    if representation == "char":
        return [*normalizing, ("characters", _ngrams(partial(_spaced, words_in)))]
    of_words = [*normalizing, ("words", TfidfVectorizer(analyzer=words_in))]
    if representation == "tfidf":
        return of_words
    # Its first step takes the texts out of a table of one column, as the words' normalizer does.
    of_characters = [("texts", Normalizer("none")), ("ngrams", _ngrams(tokenizer.fold))]
    blocks = {"words": Pipeline(of_words), "characters": Pipeline(of_characters)}
    weights = dict.fromkeys(blocks, BLOCK_WEIGHT)
    return [("features", FeatureUnion(list(blocks.items()), transformer_weights=weights))]


def _ngrams(preprocessor: Any) -> TfidfVectorizer:
    return TfidfVectorizer(
        **CHARACTER_NGRAMS, preprocessor=preprocessor, min_df=CHARACTER_LEAST_ROWS
    )


def _spaced(words_in: Any, text: str) -> str:
    return " ".join(words_in(text))


def _embed(options: Options, texts: list[str]) -> np.ndarray:
    return Embedder(options, as_texts(texts, "texts")).embed(texts)
