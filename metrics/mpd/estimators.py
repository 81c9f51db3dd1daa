"""Fitting one classifier on one split."""

import threading
from contextlib import nullcontext
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, issparse
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.utils import get_tags

from normeval_hf.core.errors import DeviceFailed, InputError, cause
from normeval_hf.core.options import TaskName

from .classifiers import LOOSE_TOLERANCE, Named, reads_text
from .features import Sample
from .finetune import FineTuned

_KERNEL_ROWS = 12_000  # a larger kernel matrix would pass 1 GB
_THREAD_SAFE = ("ComplementNB", "MultinomialNB", "RandomForestClassifier", "Ridge")
# liblinear, and any estimator that we do not know, may draw from one generator per process.
_shared_randomness = threading.Lock()


def built(named: Named) -> Any:
    if named.name == "rf":
        from sklearn.ensemble import RandomForestClassifier

        return RandomForestClassifier(random_state=named.seed)
    if named.name in ("linear_svm", "balanced_svm"):
        weights = "balanced" if named.name == "balanced_svm" else None
        svm = LinearSVC(class_weight=weights, random_state=named.seed)
        return svm.set_params(dual=True, tol=LOOSE_TOLERANCE) if named.loose else svm
    kinds = {"lr": LogisticRegression, "svm": SVC, "ridge": Ridge}
    if named.name in kinds:
        return kinds[named.name](random_state=named.seed)
    return MultinomialNB() if named.name == "nb" else ComplementNB()


def for_task(estimator: Any, task: TaskName) -> Any:
    """Most classifiers give a row one class, so with several labels each label gets a copy."""
    tags = get_tags(estimator).classifier_tags
    if task == "multi-label" and not (tags and tags.multi_label):
        return OneVsRestClassifier(estimator)
    return estimator


def predictions(
    sample: Sample, train: np.ndarray, test: np.ndarray, classifiers: dict[str, Any]
) -> np.ndarray:
    """Classifiers × test rows, and with several labels × those."""
    vectors = sample.vectors(train, test)
    predicted = []
    for name, classifier in classifiers.items():
        if reads_text(classifier) and sample.texts is not None:
            train_input = [sample.texts[row] for row in train]
            test_input = [sample.texts[row] for row in test]
        else:
            train_input, test_input = vectors
        try:
            labels = sample.labels[train]
            answers = fit_predict(classifier, sample.task, train_input, labels, test_input)
            answers = answers.toarray() if issparse(answers) else answers
            predicted.append(np.reshape(answers, sample.labels[test].shape))
            if not np.isfinite(predicted[-1]).all():
                raise ValueError("it predicted NaN or infinity")
        except DeviceFailed:
            raise
        except Exception as error:
            raise InputError(f"classifier {name} failed: {cause(error)}.") from error
    return np.array(predicted, sample.labels.dtype)


def fit_predict(estimator: Any, task: TaskName, train: Any, labels: np.ndarray, test: Any) -> Any:
    """`train` and `test` are lists of texts, or matrices."""
    if isinstance(estimator, FineTuned):
        return estimator.fit_predict(task, train, labels, test)
    if _is_emptied(train):
        return np.array([_usual(labels, task)] * np.shape(test)[0])
    estimator = built(estimator) if isinstance(estimator, Named) else clone(estimator)
    if not isinstance(train, list):
        if adapter := adapter_for(estimator, is_sparse=issparse(train)):
            train, test = adapter.fit_transform(train), adapter.transform(test)
        fits_kernel = task == "classes" and issparse(train) and train.shape[0] <= _KERNEL_ROWS
        if fits_kernel and _plain_svm(estimator):
            return _svm_on_kernel(estimator, train, labels, test)
    with nullcontext() if _is_thread_safe(estimator) else _shared_randomness:
        return for_task(estimator, task).fit(train, labels).predict(test)


def _usual(labels: np.ndarray, task: TaskName) -> Any:
    if task == "classes":
        return np.bincount(labels).argmax()
    return labels.mean() if task == "numbers" else labels.mean(axis=0) > 0.5


def _is_emptied(train: Any) -> bool:
    """Whether the normalizer left nothing to learn from."""
    if isinstance(train, list):
        return not any(text.strip() for text in train)
    return train.shape[1] == 0


def adapter_for(estimator: Any, is_sparse: bool) -> Any:
    """A step that makes TF-IDF dense, or embeddings positive, if the estimator needs that."""
    accepts = get_tags(estimator).input_tags
    if is_sparse and not accepts.sparse:
        return FunctionTransformer(csr_matrix.toarray, feature_names_out="one-to-one")
    if not is_sparse and accepts.positive_only:
        return MinMaxScaler(clip=True)
    return None


def _is_thread_safe(estimator: Any) -> bool:
    if type(estimator) is LogisticRegression:
        return estimator.solver == "lbfgs"
    return type(estimator).__name__ in _THREAD_SAFE


def _plain_svm(estimator: Any) -> bool:
    return type(estimator) is SVC and (estimator.kernel, estimator.gamma) == ("rbf", "scale")


def _svm_on_kernel(svm: Any, train: Any, labels: np.ndarray, test: Any) -> np.ndarray:
    """The same predictions: one sparse product is far faster than libsvm's pair-by-pair kernel."""
    from sklearn.metrics.pairwise import rbf_kernel

    # This is how SVC works out gamma="scale".
    variance = train.multiply(train).mean() - train.mean() ** 2
    gamma = 1 / (train.shape[1] * variance) if variance else 1.0
    svm.set_params(kernel="precomputed").fit(rbf_kernel(train, gamma=gamma), labels)
    return svm.predict(rbf_kernel(test, train, gamma=gamma))
