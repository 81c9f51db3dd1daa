"""The choice, with its reason in a few sentences, the most important first."""

from collections.abc import Iterator

from msgspec import Struct

from normeval_hf.advice.choice import Choice, Decision, choose, for_compression, growth_needed
from normeval_hf.advice.comparisons import HIDDEN
from normeval_hf.advice.verdict import Judged
from normeval_hf.core.errors import counted, joined
from normeval_hf.core.options import ALPHA, Options

_CLOSE = (ALPHA / 5, ALPHA * 3)  # p-values that another draw of folds moves across ALPHA


class Recommendation(Struct, frozen=True):
    normalizer: str | None
    for_compression: str | None
    reason: str
    decision: Decision
    holds_for: str | None = None  # the model that was tested
    rows_needed: int | None = None  # in all, to settle what is undecided; for search, queries


def recommend(
    judged: list[Judged], options: Options, subject: str | None, size: tuple[int, str]
) -> Recommendation:
    choice, compressor = choose(judged), for_compression(judged)
    growth = (
        growth_needed(choice.tested, options.margin) if choice.decision == "undecided" else None
    )
    needed = int(float(f"{growth * size[0]:.2g}")) if growth else None
    sentences = [*_gold(judged)] if not choice.tested else []
    sentences += _outcome(choice, options)
    if needed:
        sentences.append(
            f"About {counted(needed, size[1])} would settle it; there are {size[0]:,}."
        )
    sentences += [*_unseen(choice), *_losses(choice), *_limits(choice, judged, options)]
    sentences += [*_curve(choice), *(_gold(judged) if choice.tested else ())]
    return Recommendation(
        choice.chosen.name if choice.chosen else None,
        compressor.name if compressor else None,
        " ".join(sentences),
        choice.decision,
        subject,
        needed,
    )


def _names(judged: list[Judged]) -> str:
    return joined(one.name for one in judged)


def _leader(choice: Choice) -> Judged | None:
    return choice.chosen or next((one for one in choice.tested if not one.tested.blind), None)


def _outcome(choice: Choice, options: Options) -> Iterator[str]:
    if not choice.tools:
        yield "Only controls were compared. Name a real normalizer."
    elif not choice.tested:
        yield "Nothing was tested on a task: that needs labels for MPD, or queries for retrieval."
    if not (leader := _leader(choice)):
        return
    harmful = [one for one in choice.tested if one.verdict == "harmful"]
    ends = leader.tested.values("d")
    change = (
        f"changes {leader.tested.measure} by {leader.gain:+z.3f}"
        f"{f' against {options.baseline}' if options.baseline else ''} "
        f"(95% interval {ends['d_low']:+z.3f} to {ends['d_high']:+z.3f})"
    )
    several = len(choice.tested) > 1
    best = f"The best, {leader.name}," if several else leader.name
    if choice.chosen:
        yield f"{leader.name} {change}."
        if others := [one for one in choice.tied if one is not leader]:
            yield f"It ties with {_names(others)}, and {choice.why}."
    elif len(harmful) == len(choice.tested):
        yield (
            f"Every tool did harm. {best} {change}."
            if several
            else f"{best} did harm: it {change}."
        )
        return
    elif choice.decision == "leave":
        yield f"No tool gains enough to matter. {best} {change}."
    else:
        yield f"No tool was shown to help. {best} {change}."
        if ends["d_low"] > 0 and ends["d_p_value"] < ALPHA <= (leader.p_adjusted or 0):
            yield "That is not significant once corrected for the number of normalizers."
        elif ends["d_low"] > 0 and leader.gain < options.margin:
            yield f"A gain counts from {options.margin:g}."
    if harmful:
        yield f"{_names(harmful)} did harm."
    if choice.decision == "leave" and options.representation == "char":
        yield "With character n-grams, this corpus shows no need for stemming."


def _unseen(choice: Choice) -> Iterator[str]:
    for why in dict.fromkeys(one.tested.blind for one in choice.tested if one.tested.blind):
        names = _names([one for one in choice.tested if one.tested.blind == why])
        if why == HIDDEN:
            yield (
                f"Not measurable with this tokenizer: under {names}, {why}. Use the "
                "tokenizer exact."
            )
        else:
            yield (
                f"The model learned nothing: {why}, so no change could show. Check the labels, "
                "and that each class has enough rows."
            )


def _losses(choice: Choice) -> Iterator[str]:
    concerned = choice.tied or choice.tools
    for noun in concerned[0].losses if concerned else ():
        counts = [(one.name, one.losses[noun]) for one in concerned]
        if losses := [f"{name} {n.lost:,} of {n.total:,}" for name, n in counts if n.lost]:
            yield f"Lost {noun}: {'; '.join(losses)}."


def _limits(choice: Choice, judged: list[Judged], options: Options) -> Iterator[str]:
    if not (leader := _leader(choice)):
        return
    name, parts = leader.name, {k: part.estimate for k, part in leader.tested.parts.items()}
    clear = [one.mean for one in parts.values() if abs(one.mean) > options.margin / 2]
    if clear and min(clear) < 0 < max(clear):
        listed = ", ".join(f"{classifier} {one.mean:+.3f}" for classifier, one in parts.items())
        yield f"The classifiers disagree on {name}: {listed}."
    if choice.chosen and leader.within_gate is False:
        yield (
            f"{name} fails the safety gate (ANLD {leader.values['anld']:.2f}), which "
            "a gain outranks."
        )
    if options.baseline and choice.chosen and leader.over_original < -options.margin:
        yield f"The original text still beats it by {-leader.over_original:.3f}."
    for control in (one for one in judged if one.control and one.verdict == "helpful"):
        if not choice.chosen:
            yield f"The control {control.name} helps ({control.gain:+.3f}), so a better tool might."
        elif leader.gain <= control.gain or leader.p_against(control) >= ALPHA:
            yield f"The control {control.name} does about as well or better ({control.gain:+.3f})."
    if choice.chosen and all(_marginal(one, options) for one in choice.tied):
        yield "This is a close call that another sample could change."


def _marginal(one: Judged, options: Options) -> bool:
    near = _CLOSE[0] < (one.p_adjusted or 0) < _CLOSE[1]
    return near or one.gain - options.margin < one.tested.estimate.error / 2


def _curve(choice: Choice) -> Iterator[str]:
    leader = _leader(choice)
    if not leader or not leader.curve:
        return
    (few, small), *_, (many, large) = leader.curve.items()
    # The smaller sizes have the first repeat's folds, or the same test rows.
    early = small.normalized - small.original
    trend = large.test((large.normalized - large.original)[: len(early)] - early)
    course = "is not shown to shrink or grow"
    if trend.p_value < ALPHA:
        course = "shrinks" if trend.mean < 0 else "grows"
    yield (
        f"From {few:,} to {many:,} training rows, {leader.name}'s gain {course}: "
        f"{small.estimate.mean:+z.3f}, then {large.estimate.mean:+z.3f}."
    )


def _gold(judged: list[Judged]) -> Iterator[str]:
    scored = [one for one in judged if "paice_f1" in one.values]
    tools = [one for one in scored if not one.control]
    if not tools:
        return
    best, exact = (
        max(tools, key=lambda one: one.values[k]) for k in ("paice_f1", "paice_accuracy")
    )
    yield (
        f"Against gold lemmas, {best.name} is the most accurate "
        f"(pairwise F1 {best.values['paice_f1']:.3f})."
    )
    if exact is not best:
        yield (
            f"{exact.name} gives most words their exact lemma "
            f"({exact.values['paice_accuracy']:.0%})."
        )
    copying = best.values["paice_accuracy_change_original"]
    if worse := [one for one in tools if one.values["paice_accuracy"] < copying]:
        yield f"The unchanged text has more exact lemmas ({copying:.0%}) than {_names(worse)}."
