"""The `classifiers` option as named estimators, and how each one is fitted."""

import re
import threading
from contextlib import nullcontext
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.base import clone, is_classifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.utils import get_tags

from normeval_hf.core.errors import InputError, unknown
from normeval_hf.core.names import numbered
from normeval_hf.core.options import Options

from .finetune import FineTuned

NAMED = {
    "linear_svm": LinearSVC,
    "complement_nb": ComplementNB,
    "lr": LogisticRegression,
    "nb": MultinomialNB,
    "svm": SVC,
    "rf": RandomForestClassifier,
}
_TAKEN = ("low", "high", "p_value", "original", "normalized", "details")  # mpd_low, ...
_KERNEL_ROWS = 12_000  # a larger kernel matrix would pass 1 GB
# liblinear, and any estimator that we do not know, may draw from one generator per process.
_OWN_RANDOMNESS = (ComplementNB, MultinomialNB, RandomForestClassifier)
_shared_randomness = threading.Lock()


def named_classifiers(options: Options) -> dict[str, Any]:
    given = options.classifiers
    specs = list(given.values() if isinstance(given, dict) else given)
    names = map(_key, given if isinstance(given, dict) else specs)
    estimators = (_estimator(spec, options) for spec in specs)
    return dict(zip(numbered(names, "_", _TAKEN), estimators, strict=True))


def _key(spec: Any) -> str:
    name = str(spec) if isinstance(spec, str | int) else _snake_case(type(spec).__name__)
    return re.sub(r"\W+", "_", re.sub("^hf:.*/(?=.)", "hf:", name)).strip("_")


def _snake_case(name: str) -> str:
    return re.sub("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def _estimator(spec: Any, options: Options) -> Any:
    if isinstance(spec, str) and spec.startswith("hf:"):
        return FineTuned.of(spec.removeprefix("hf:"), options)
    if isinstance(spec, str):
        if spec not in NAMED:
            raise unknown("classifier", spec, [*NAMED, "hf:MODEL"])
        spec = NAMED[spec]()
    if (
        isinstance(spec, type)
        or not hasattr(spec, "__sklearn_tags__")
        or not hasattr(spec, "predict")
    ):
        raise InputError(f"classifiers: {spec!r} is not an instance of a scikit-learn classifier.")
    if get_tags(spec).estimator_type and not is_classifier(spec):
        raise InputError(f"classifiers: {type(spec).__name__} does not predict classes.")
    estimator = clone(spec)
    unseeded = [
        name
        for name, value in estimator.get_params().items()
        if name.endswith("random_state") and value is None
    ]
    return estimator.set_params(**dict.fromkeys(unseeded, options.seed))


def reads_text(estimator: Any) -> bool:
    """A fine-tuned model, or a pipeline that starts with its own vectorizer."""
    if isinstance(estimator, Pipeline):
        return reads_text(estimator.steps[0][1])
    if isinstance(estimator, FineTuned):
        return True
    return hasattr(estimator, "build_analyzer")


def fit_predict(estimator: Any, train: Any, labels: np.ndarray, test: Any) -> np.ndarray:
    if isinstance(estimator, FineTuned):
        return estimator.fit_predict(train, labels, test)
    if not any(text.strip() for text in train) if isinstance(train, list) else not train.shape[1]:
        return np.full(np.shape(test)[0], np.bincount(labels).argmax())  # all text was emptied
    estimator = clone(estimator)
    if not isinstance(train, list):
        accepts = get_tags(estimator).input_tags
        if issparse(train) and not accepts.sparse:
            train, test = train.toarray(), test.toarray()
        elif accepts.positive_only and train.min() < 0:
            scaler = MinMaxScaler(clip=True).fit(train)
            train, test = scaler.transform(train), scaler.transform(test)
        if _plain_svm(estimator) and issparse(train) and train.shape[0] <= _KERNEL_ROWS:
            return _svm_on_kernel(estimator, train, labels, test)
    safe = type(estimator) in _OWN_RANDOMNESS or (
        type(estimator) is LogisticRegression and estimator.solver == "lbfgs"
    )
    with nullcontext() if safe else _shared_randomness:
        return estimator.fit(train, labels).predict(test)


def _plain_svm(estimator: Any) -> bool:
    return type(estimator) is SVC and (estimator.kernel, estimator.gamma) == ("rbf", "scale")


def _svm_on_kernel(svm: Any, train: Any, labels: np.ndarray, test: Any) -> np.ndarray:
    """The same predictions: one sparse product is far faster than libsvm's pair-by-pair kernel."""
    from sklearn.metrics.pairwise import rbf_kernel

    variance = train.multiply(train).mean() - train.mean() ** 2
    gamma = 1 / (train.shape[1] * variance) if variance else 1.0
    svm.set_params(kernel="precomputed").fit(rbf_kernel(train, gamma=gamma), labels)
    return svm.predict(rbf_kernel(test, train, gamma=gamma))
