"""Which normalizer to use, and how far the evidence goes."""

import math
from collections.abc import Iterator

from msgspec import Struct

from normeval_hf.advice.verdict import Judged
from normeval_hf.core.options import ALPHA, Options
from normeval_hf.core.significance import Effect

_LEAST_COMPRESSION = 1.01
_CLOSE = (ALPHA / 5, ALPHA * 3)  # p-values that another draw of folds moves across ALPHA


class Recommendation(Struct, frozen=True):
    normalizer: str | None
    for_compression: str | None
    reason: str


def recommend(judged: list[Judged], options: Options) -> Recommendation:
    tools = [one for one in judged if not one.control]
    tested = sorted((one for one in tools if one.effect), key=lambda one: -_delta(one))
    helpful = [one for one in tested if one.verdict == "helpful"]
    tied = [one for one in helpful if _p_between(one, helpful[0]) >= ALPHA]
    choice = min(tied, key=lambda one: one.values.get("anld", 0), default=None)
    compressor = _for_compression(tools)
    sentences = [
        *_decision(choice, tied, tested, options),
        *(_limits(choice or tested[0], choice is not None, judged, options) if tested else ()),
        *_negation(tools),
    ]
    if tested and _close_call(choice, tested, helpful, options):
        clear = not all(_marginal(one, options) for one in helpful)
        what = "Normalizing clearly helps, but which tool is named" if clear else "This"
        sentences.append(f"{what} is a close call that another seed or sample could change.")
    return Recommendation(
        choice.name if choice else None,
        compressor.name if compressor else None,
        " ".join(sentences),
    )


def _effect(one: Judged) -> Effect:
    assert one.effect is not None
    return one.effect


def _delta(one: Judged) -> float:
    return _effect(one).estimate.mean


def _p_between(one: Judged, other: Judged) -> float:
    return _effect(one).against(_effect(other)).p_value


def _names(judged: list[Judged]) -> str:
    *others, last = (one.name for one in judged)
    return f"{', '.join(others)} and {last}" if others else last


def _for_compression(tools: list[Judged]) -> Judged | None:
    """The paper's own rule: the highest SES within the gate."""

    def ratio(one: Judged) -> float:
        return one.values.get("cr", one.values.get("ses_cr", 0))

    def effectiveness(one: Judged) -> float:
        return one.values.get("ses", ratio(one) * one.values.get("irs", 1))

    safe = [one for one in tools if one.within_gate and one.verdict != "harmful"]
    return max(
        (one for one in safe if ratio(one) > _LEAST_COMPRESSION), key=effectiveness, default=None
    )


def _decision(
    choice: Judged | None, tied: list[Judged], tested: list[Judged], options: Options
) -> Iterator[str]:
    if not tested:
        yield (
            "No real normalizer was tested on a task, so nothing shows that one helps. "
            "Leave the text alone, or run mpd (with labels) or retrieval (with queries)."
        )
        return
    first = choice or tested[0]
    effect = _effect(first)
    low, high = effect.estimate.interval()
    change = f"{effect.measure} by {_delta(first):+.3f} (95% interval {low:+.3f} to {high:+.3f})"
    if choice:
        yield f"{choice.name} changes {change}."
        if others := [one for one in tied if one is not choice]:
            why = "changes words least" if "anld" in choice.values else "scores highest"
            yield f"It ties with {_names(others)}, and {why}."
    else:
        who = f"The best, {first.name}," if len(tested) > 1 else first.name
        yield f"No real tool was shown to help, so leave the text alone. {who} changes {change}."
        if options.representation == "char":
            yield "With character n-grams, this corpus shows no need for stemming."
    if harmful := [one for one in tested if one.verdict == "harmful"]:
        yield f"{_names(harmful)} did harm."


def _limits(first: Judged, chosen: bool, judged: list[Judged], options: Options) -> Iterator[str]:
    effect, name = _effect(first), first.name
    parts = {classifier: part.estimate.mean for classifier, part in effect.parts.items()}
    low, high = min(parts.values(), default=0), max(parts.values(), default=0)
    if low < 0 < high and high - low > options.margin:
        listed = ", ".join(f"{classifier} {delta:+.3f}" for classifier, delta in parts.items())
        yield f"The classifiers disagree on {name}: {listed}."
    if chosen and first.within_gate is False:
        yield (
            f"{name} fails the safety gate (ANLD {first.values['anld']:.2f}, above "
            f"{options.max_anld:g}); the gain outranks that, but its output is far from the words."
        )
    tools = [one for one in judged if one.effect and not one.control]
    for control in (one for one in judged if one.effect and one.control):
        if not any(
            _delta(one) > _delta(control) and _p_between(one, control) < ALPHA for one in tools
        ):
            yield (
                f"No real tool beats the control {control.name} ({_delta(control):+.3f}) "
                "by more than chance."
            )
            if control.verdict == "helpful" and not chosen:
                yield "The control does help, so a better normalizer might."
    if effect.estimate.error:
        least = effect.estimate.detectable
        yield f"The smallest effect that these rows could have shown is about {least:.3f}."


def _negation(tools: list[Judged]) -> Iterator[str]:
    for noun in tools[0].losses if tools else ():
        counts = [(one.name, one.losses[noun]) for one in tools]
        losses = [f"{name} {n.lost:,} of {n.total:,}" for name, n in counts if n.lost]
        if losses:
            yield f"Lost {noun}: {'; '.join(losses)}."


def _near(p_value: float | None) -> bool:
    return p_value is not None and _CLOSE[0] < p_value < _CLOSE[1]


def _marginal(one: Judged, options: Options) -> bool:
    """Whether it is on the edge of `helpful`, from either side."""
    slack, gain = _effect(one).estimate.error / 2, _delta(one) - options.margin
    if _near(one.p_adjusted):
        return gain > -slack
    return (one.p_adjusted or 0) < ALPHA and abs(gain) < slack


def _close_call(
    choice: Judged | None, tested: list[Judged], helpful: list[Judged], options: Options
) -> bool:
    """Whether a test that could change the choice is near its threshold."""
    roughest = choice.values.get("anld", 0) if choice else math.inf
    return any(
        _marginal(one, options) or (one in helpful and _near(_p_between(one, helpful[0])))
        for one in tested
        if one.values.get("anld", 0) <= roughest
    )
