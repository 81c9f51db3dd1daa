"""The `classifiers` option, by name. scikit-learn is imported only once something is fitted."""

import re
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from normeval_hf.core.errors import InputError, unknown
from normeval_hf.core.names import numbered
from normeval_hf.core.options import Options
from normeval_hf.core.records import Classifier, FineTuning

from .finetune import FineTuned

NAMED = ("linear_svm", "complement_nb", "lr", "nb", "svm", "rf")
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


def named_classifiers(options: Options, loose: bool = False) -> dict[str, Any]:
    given = options.classifiers
    specs = list(given.values() if isinstance(given, dict) else given)
    names = map(_key, given if isinstance(given, dict) else specs)
    classifiers = (_classifier(spec, options, loose) for spec in specs)
    return dict(zip(numbered(names, "_", _TAKEN), classifiers, strict=True))


def _key(spec: Any) -> str:
    name = str(spec) if isinstance(spec, str | int) else _snake_case(type(spec).__name__)
    return re.sub(r"\W+", "_", re.sub("^hf:.*/(?=.)", "hf:", name)).strip("_")


def _snake_case(name: str) -> str:
    return re.sub("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def _classifier(spec: Any, options: Options, loose: bool) -> Any:
    if not isinstance(spec, str):
        return _checked(spec, options.seed)
    if spec.startswith("hf:"):
        return FineTuned.of(spec.removeprefix("hf:"), options)
    if spec not in NAMED:
        raise unknown("classifier", spec, [*NAMED, "hf:MODEL"])
    return Named(spec, options.seed, loose and spec == "linear_svm")


def _checked(spec: Any, seed: int) -> Any:
    from sklearn.base import clone, is_classifier
    from sklearn.utils import get_tags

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
    return estimator.set_params(**dict.fromkeys(unseeded, seed))


def is_fitted(spec: Any) -> bool:
    return not isinstance(spec, str) and hasattr(spec, "classes_")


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
