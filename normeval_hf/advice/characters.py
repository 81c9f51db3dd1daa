"""Whether the pipeline gets character n-grams beside the chosen normalizer's words."""

from dataclasses import replace

from msgspec import Struct

from normeval_hf.advice.choice import is_worth_acting_on
from normeval_hf.core.effects import Effect


class CharacterTrial(Struct, frozen=True):
    classifier: str  # the best one with n-grams
    score: float  # that classifier's
    change: float  # against the best classifier on words alone, on the same rows
    low: float
    high: float
    in_pipeline: bool


def character_trial(by_classifier: dict[str, Effect], margin: float) -> CharacterTrial:
    """Each effect is one classifier's: on words before, and with n-grams too after."""
    on_words = max(by_classifier.values(), key=lambda effect: effect.before.scores.mean())
    best = max(by_classifier, key=lambda name: by_classifier[name].after.scores.mean())
    effect = replace(by_classifier[best], before=on_words.before)
    change = effect.estimate
    is_clearly_worse = is_worth_acting_on(-change.mean, change, margin)
    score = float(effect.after.scores.mean())
    return CharacterTrial(best, score, change.mean, *effect.interval, not is_clearly_worse)
