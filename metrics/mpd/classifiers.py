"""The `classifiers` option, by name. scikit-learn is imported only once something is fitted."""

import re
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from normeval_hf.core.errors import InputError, unknown
from normeval_hf.core.messages import Remedy
from normeval_hf.core.names import numbered
from normeval_hf.core.options import Options, TaskName
from normeval_hf.core.records import Classifier, FineTuning

from .finetune import FineTuned

CLASSIFIERS = ("linear_svm", "balanced_svm", "complement_nb", "lr", "nb", "svm", "rf")
REGRESSORS = ("ridge",)
_LINEAR_SVMS = ("linear_svm", "balanced_svm")
LOOSE_TOLERANCE = 0.1  # liblinear's own default, at which it is twice as fast
# These end other keys of the results, such as mpd_low.
_TAKEN = ("low", "high", "p_value", "original", "normalized", "baseline", "details", "curve")


@dataclass(frozen=True)
class Named:
    name: str
    seed: int
    loose: bool

    def __repr__(self) -> str:
        return f"{self.name}(tol={LOOSE_TOLERANCE})" if self.loose else self.name


def named_classifiers(
    options: Options, task: TaskName, defaults: tuple[str, ...] = (), loose: bool = False
) -> dict[str, Any]:
    given = options.classifiers or defaults
    specs = list(given.values() if isinstance(given, dict) else given)
    names = map(_key, given if isinstance(given, dict) else specs)
    classifiers = (_classifier(spec, options, task, loose) for spec in specs)
    return dict(zip(numbered(names, "_", _TAKEN), classifiers, strict=True))


def _key(spec: Any) -> str:
    name = str(spec) if isinstance(spec, str | int) else _snake_case(type(spec).__name__)
    return re.sub(r"\W+", "_", re.sub("^hf:.*/(?=.)", "hf:", name)).strip("_")


def _snake_case(name: str) -> str:
    return re.sub("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def _classifier(spec: Any, options: Options, task: TaskName, loose: bool) -> Any:
    if not isinstance(spec, str):
        return _checked(spec, task, options.seed)
    if spec.startswith("hf:"):
        return FineTuned.of(spec.removeprefix("hf:"), options)
    fitting = REGRESSORS if task == "numbers" else CLASSIFIERS
    if spec not in CLASSIFIERS + REGRESSORS:
        raise unknown("classifier", spec, [*fitting, "hf:MODEL"])
    if spec not in fitting:
        raise _wrong_kind(spec, task)
    return Named(spec, options.seed, loose and spec in _LINEAR_SVMS)


def _wrong_kind(name: str, task: TaskName) -> InputError:
    if task == "numbers":
        remedy = Remedy("If the labels are classes, give {option}.", "task", "classes")
        return InputError(f"classifiers: {name} does not predict numbers.", remedy)
    remedy = Remedy("If the labels are numbers, give {option}.", "task", "numbers")
    return InputError(f"classifiers: {name} does not predict classes.", remedy)


def _checked(spec: Any, task: TaskName, seed: int) -> Any:
    from sklearn.base import clone
    from sklearn.utils import get_tags

    if (
        isinstance(spec, type)
        or not hasattr(spec, "__sklearn_tags__")
        or not hasattr(spec, "predict")
    ):
        raise InputError(f"classifiers: {spec!r} is not an instance of a scikit-learn model.")
    kind = "regressor" if task == "numbers" else "classifier"
    if get_tags(spec).estimator_type not in (None, kind):
        raise _wrong_kind(type(spec).__name__, task)
    estimator = clone(spec)
    unseeded = [
        name
        for name, value in estimator.get_params().items()
        if name.endswith("random_state") and value is None
    ]
    return estimator.set_params(**dict.fromkeys(unseeded, seed))


def is_fitted(spec: Any) -> bool:
    if not hasattr(spec, "__sklearn_tags__"):
        return False
    from sklearn.base import is_regressor
    from sklearn.exceptions import NotFittedError
    from sklearn.utils.validation import check_is_fitted

    if not is_regressor(spec):
        return hasattr(spec, "classes_")
    try:
        check_is_fitted(spec)
    except NotFittedError:
        return False
    return True


def parts_of(model: Any) -> list[Any]:
    """The model and every estimator inside it, at any depth."""
    if isinstance(model, type) or not hasattr(model, "get_params"):
        return [model]
    return [model, *model.get_params(deep=True).values()]


def reads_text(classifier: Any) -> bool:
    """A fine-tuned model, or one with a vectorizer or a normalizer anywhere in it."""
    if isinstance(classifier, FineTuned):
        return True
    parts = parts_of(classifier)
    return any(hasattr(part, "build_analyzer") or hasattr(part, "as_steps") for part in parts)


def record_of(key: str, classifier: Any, counts: bool) -> Classifier:
    record = Classifier(key, "".join(repr(classifier).split()), reads_text(classifier), counts)
    if isinstance(classifier, Named):
        tolerance = LOOSE_TOLERANCE if classifier.loose else None
        return replace(record, built_in=classifier.name, tolerance=tolerance)
    if isinstance(classifier, FineTuned):
        model = f"{classifier.name}@{classifier.revision}"
        recipe = classifier.epochs, classifier.learning_rate, classifier.batch_size
        return replace(record, fine_tuning=FineTuning(model, *recipe))
    return record
