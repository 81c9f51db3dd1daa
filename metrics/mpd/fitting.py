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
    heavy = {name: one for name, one in classifiers.items() if isinstance(one, FineTuned)}
    light = {name: one for name, one in classifiers.items() if name not in heavy}
    found: dict[str, list[np.ndarray]] = {}
    for chosen, share in ((light, 0 if heavy else 1), (heavy, 1)):
        with progress.part(share):
            by_fit = _predict(fits, chosen, options, chosen is heavy) if chosen else []
        found |= {name: [one[at] for one in by_fit] for at, name in enumerate(chosen)}
    return {name: found[name] for name in classifiers}


def _predict(
    fits: list[Fit], classifiers: dict[str, Any], options: Options, heavy: bool
) -> list[np.ndarray]:
    ours = all(isinstance(one, Named | FineTuned) for one in classifiers.values())
    cache = Cache(
        ours and options.cache,  # users' estimators may hold code that has been edited since
        "folds",
        [*classifiers.values(), options.seed, heavy and options.device],
        packages=LIBRARIES if heavy else ("scikit-learn", "scipy", "numpy"),
    )
    keys = [fit.key for fit in fits]
    by_key = dict(zip(keys, fits, strict=True))
    found = cache.read(list(by_key))
    missing = [key for key in by_key if key not in found]
    made = _fitted([(*by_key[key], classifiers) for key in missing], options, heavy)
    title = "fine-tuning" if heavy else "training classifiers"
    for predicted, key in zip(progress.track(made, title, len(missing)), missing, strict=True):
        found[key] = predicted.tobytes()
        cache.write({key: found[key]})  # at once, so that a run that is killed resumes
    return [np.frombuffer(found[key], np.int32).reshape(len(classifiers), -1) for key in keys]


def _fitted(tasks: list[tuple[Any, ...]], options: Options, heavy: bool) -> Iterator[np.ndarray]:
    if tasks:
        from .estimators import predictions

        if heavy and not options.scheduler:  # one transformer already fills the machine
            yield from (predictions(*task) for task in tasks)
        else:
            yield from on_cores(predictions, tasks, options)
