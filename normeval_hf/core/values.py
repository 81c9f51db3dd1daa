"""A score with what is known about it. Only `flat` and `from_flat` spell its keys."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

_DETAILS_OF_A_CHANGE = ("p_value", "original", "normalized", "baseline")


class Value(Struct, frozen=True, omit_defaults=True):
    value: int | float | None  # None in a report if it is not finite
    interval: tuple[float, float] | None = None  # at 95%
    # If it is a change: its test, and the scores between which it is the difference.
    p_value: float | None = None
    original: float | None = None
    normalized: float | None = None
    baseline: float | None = None
    parts: dict[str, Value] = {}  # the same change for each classifier


def flat(values: Mapping[str, Value]) -> dict[str, Any]:
    """As `compute()` and `to_dict()` give them: mpd, mpd_low, mpd_linear_svm and so on."""
    keys: dict[str, Any] = {}
    for key, value in values.items():
        keys[key] = value.value
        if value.interval:
            keys[f"{key}_low"], keys[f"{key}_high"] = value.interval
        for detail in _DETAILS_OF_A_CHANGE:
            if getattr(value, detail) is not None:
                keys[f"{key}_{detail}"] = getattr(value, detail)
        keys |= flat({f"{key}_{name}": part for name, part in value.parts.items()})
    return keys


def from_flat(keys: Mapping[str, Any], parts: Mapping[str, list[str]]) -> dict[str, Any]:
    """The fields of each `Value`, not yet checked. `parts` names those of each change."""
    left = dict(keys)

    def take(key: str) -> dict[str, Any]:
        fields = {"value": left.pop(key)}
        if left.get(f"{key}_low") is not None and left.get(f"{key}_high") is not None:
            fields["interval"] = left.pop(f"{key}_low"), left.pop(f"{key}_high")
        if f"{key}_p_value" in left:
            for detail in _DETAILS_OF_A_CHANGE:
                if left.get(f"{key}_{detail}") is not None:
                    fields[detail] = left.pop(f"{key}_{detail}")
        names = [name for name in parts.get(key, ()) if f"{key}_{name}" in left]
        return fields | {"parts": {name: take(f"{key}_{name}") for name in names}}

    # A score's key is shorter than the keys that belong to it, so it takes them first.
    taken = {key: take(key) for key in sorted(keys, key=len) if key in left}
    return {key: taken[key] for key in keys if key in taken}
