"""The classifiers' predictions on many splits, from the cache where it has them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from normeval_hf.core import progress
from normeval_hf.core.cache import Cache
from normeval_hf.core.names import fingerprint
from normeval_hf.core.options import Options
from normeval_hf.core.parallel import on_cores
from normeval_hf.models.pretrained import LIBRARIES

from .classifiers import Named
from .features import Sample
from .finetune import FineTuned


class Fit(NamedTuple):
    sample: Sample
    train: np.ndarray
    test: np.ndarray

    @property
    def key(self) -> str:
        return fingerprint(self.sample.fingerprint, self.train, self.test)


def predict(
    fits: list[Fit], classifiers: dict[str, Any], options: Options
) -> dict[str, list[np.ndarray]]:
    """For each classifier, its predictions on each fit's test rows."""
    light = {}
    heavy = {}
    for name, classifier in classifiers.items():
        if isinstance(classifier, FineTuned):
            heavy[name] = classifier
        else:
            light[name] = classifier
    predicted: dict[str, list[np.ndarray]] = {}
    with progress.part(0 if heavy else 1):  # beside fine-tuning, the others take no time
        predicted |= _predict(fits, light, options, heavy=False)
    with progress.part(1):
        predicted |= _predict(fits, heavy, options, heavy=True)
    return {name: predicted[name] for name in classifiers}


def _predict(
    fits: list[Fit], classifiers: dict[str, Any], options: Options, heavy: bool
) -> dict[str, list[np.ndarray]]:
    if not classifiers:
        return {}
    cache = _cache_for(classifiers, options, heavy)
    keys = [fit.key for fit in fits]
    distinct_fits = dict(zip(keys, fits, strict=True))
    stored = cache.read(list(distinct_fits))

    missing = [key for key in distinct_fits if key not in stored]
    results = _fitted([distinct_fits[key] for key in missing], classifiers, options, heavy)
    title = "fine-tuning" if heavy else "training classifiers"
    for predicted, key in zip(progress.track(results, title, len(missing)), missing, strict=True):
        stored[key] = predicted.tobytes()
        cache.write({key: stored[key]})  # at once, so that a run that is killed resumes

    labels = fits[0].sample.labels
    shape = len(classifiers), -1, *labels.shape[1:]
    tables = [np.frombuffer(stored[key], labels.dtype).reshape(shape) for key in keys]
    return {name: [table[row] for table in tables] for row, name in enumerate(classifiers)}


def _cache_for(classifiers: dict[str, Any], options: Options, heavy: bool) -> Cache:
    # Users' estimators are never cached, as they may hold code that has been edited since.
    built_in = all(isinstance(classifier, Named | FineTuned) for classifier in classifiers.values())
    device = options.device if heavy else None
    return Cache(
        options.cache if built_in else False,
        "folds",
        [*classifiers.values(), options.seed, device],
        packages=LIBRARIES if heavy else ("scikit-learn", "scipy", "numpy"),
    )


def _fitted(
    fits: list[Fit], classifiers: dict[str, Any], options: Options, heavy: bool
) -> Iterator[np.ndarray]:
    if not fits:
        return
    from .estimators import predictions  # which imports scikit-learn; a cached run needs none

    tasks = [(fit.sample, fit.train, fit.test, classifiers) for fit in fits]
    if heavy and not options.scheduler:  # one transformer already fills the machine
        for task in tasks:
            yield predictions(*task)
    else:
        yield from on_cores(predictions, tasks, options)
