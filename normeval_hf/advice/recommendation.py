"""The choice, with its reason in a few sentences, the most important first."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from normeval_hf.advice.choice import (
    Choice,
    Decision,
    Drawback,
    choose,
    for_compression,
    growth_needed,
)
from normeval_hf.advice.verdict import Candidate
from normeval_hf.core.effects import Blind
from normeval_hf.core.errors import counted, joined
from normeval_hf.core.options import ALPHA, Options
from normeval_hf.core.records import TaskRecord, Training
from normeval_hf.scoring.metric import Column, Role

Roles = Mapping[Role, Column]
_CLOSE = (ALPHA / 5, ALPHA * 3)  # p-values that another draw of folds moves across ALPHA
_LAST_ROUND = (None, Drawback.GAINS_LESS)  # the chosen tool has no drawback
_UNSEEN = {
    Blind.SPELLING: "Not measurable with this tokenizer: under {names}, only case, punctuation or "
    "Unicode spelling changes, which this tokenizer does not see. Use the tokenizer exact.",
    Blind.WORD_ORDER: "Not measurable with this model: under {names}, each row has the same words "
    "in another order, and the model does not see their order.",
    Blind.AT_CHANCE: "The model learned nothing: the predictions are no better than chance on "
    "either side, so no change could show. Check the labels, and that each class has enough rows.",
}


class Recommendation(Struct, frozen=True):
    normalizer: str | None
    for_compression: str | None
    reason: str
    decision: Decision
    holds_for: str | None = None  # the model that was tested
    rows_needed: int | None = None  # in all, to settle what is undecided; for search, queries


def recommend(
    candidates: list[Candidate], options: Options, task: TaskRecord | None, roles: Roles
) -> Recommendation:
    choice = choose(candidates)
    leader = choice.chosen or next((tool for tool in choice.tested if not tool.tested.blind), None)
    sentences = list(_outcome(choice, leader, options, roles))

    rows_needed = None
    growth = growth_needed(choice.tested, options.margin)
    has_too_few_folds = isinstance(task, Training) and task.folds and task.folds.lowest_p >= ALPHA
    if task and growth and choice.decision == "undecided" and not has_too_few_folds:
        rows, unit = task.evidence
        rows_needed = int(float(f"{growth * rows:.2g}"))
        sentences.append(f"About {counted(rows_needed, unit)} would settle it; there are {rows:,}.")

    sentences += _unseen(choice)
    sentences += _losses(choice)
    if leader:
        sentences += _limits(choice, leader, options, roles)
        sentences += _controls(choice, leader, candidates)
        if choice.chosen and all(_is_marginal(tool, options) for tool in choice.tied):
            sentences.append("This is a close call that another sample could change.")
        sentences += _curve(leader)
    gold = list(_gold(candidates, roles))
    compressor = for_compression(candidates)
    return Recommendation(
        normalizer=choice.chosen.name if choice.chosen else None,
        for_compression=compressor.name if compressor else None,
        reason=" ".join(sentences + gold if choice.tested else gold + sentences),
        decision=choice.decision,
        holds_for=task.subject if task else None,
        rows_needed=rows_needed,
    )


def _names(candidates: list[Candidate]) -> str:
    return joined(candidate.name for candidate in candidates)


def _outcome(
    choice: Choice, leader: Candidate | None, options: Options, roles: Roles
) -> Iterator[str]:
    if not choice.tools:
        yield "Only controls were compared. Name a real normalizer."
    elif not choice.tested:
        yield "Nothing was tested on a task: that needs labels or queries."
    if leader is None:
        return
    low, high = leader.tested.interval
    against = f" against {options.baseline}" if options.baseline else ""
    change = (
        f"changes {leader.tested.measure} by {leader.gain:+z.3f}{against} "
        f"(95% interval {low:+z.3f} to {high:+z.3f})"
    )
    best = f"The best, {leader.name}," if len(choice.tested) > 1 else leader.name
    harmful = [tool for tool in choice.tested if tool.verdict == "harmful"]
    if harmful == choice.tested:
        if len(harmful) > 1:
            yield f"Every tool did harm. {best} {change}."
        else:
            yield f"{best} did harm: it {change}."
        return

    if choice.chosen:
        yield f"{leader.name} {change}."
        yield from _tie(choice, leader, roles)
    elif choice.decision == "leave":
        yield f"No tool gains enough to matter. {best} {change}."
    else:
        yield f"No tool was shown to help. {best} {change}."
        if low > 0 and leader.tested.estimate.p_value < ALPHA <= (leader.p_adjusted or 0):
            yield "That is not significant once corrected for the number of normalizers."
        elif low > 0 and leader.gain < options.margin:
            yield f"Gains below {options.margin:g} are treated as too small to matter."
    if harmful:
        yield f"{_names(harmful)} did harm."
    if choice.decision == "leave" and options.representation == "char":
        yield "With character n-grams, this corpus shows no need for stemming."


def _tie(choice: Choice, chosen: Candidate, roles: Roles) -> Iterator[str]:
    """Each tool that scores as high or higher was passed over for a reason of its own."""
    others = [tool for tool in choice.tied if tool is not chosen]
    if not others:
        return
    as_high = [tool for tool in others if tool.gain >= chosen.gain]
    yield f"It ties with {_names(others)}{'' if as_high else ', and scores highest'}."
    for tool in as_high:
        drawback = choice.drawbacks[tool]
        if drawback is Drawback.GAINS_LESS:  # nothing sets them apart
            yield f"{tool.name} scores the same."
            continue
        if drawback is Drawback.LEARNS:
            why = "needs labels to learn from"
        elif drawback is Drawback.LOSES_WORDS:
            why = f"loses {joined(noun for noun, loss in tool.losses.items() if loss.lost)}"
        else:
            gentlest = min(
                (rival for rival in choice.tied if choice.drawbacks.get(rival) in _LAST_ROUND),
                key=lambda rival: rival.score("distortion"),
            )
            why = (
                f"changes words more than {gentlest.name} ({roles['distortion'].heading} "
                f"{tool.score('distortion'):.3f} against {gentlest.score('distortion'):.3f})"
            )
        how = "higher" if tool.gain > chosen.gain else "the same"
        yield f"{tool.name} scores {how}, but {why}."


def _unseen(choice: Choice) -> Iterator[str]:
    for blind, sentence in _UNSEEN.items():
        if tools := [tool for tool in choice.tested if tool.tested.blind is blind]:
            yield sentence.format(names=_names(tools))


def _losses(choice: Choice) -> Iterator[str]:
    counts_by_noun: dict[str, list[str]] = {}
    for tool in choice.tied or choice.tools:
        for noun, loss in tool.losses.items():
            counts = counts_by_noun.setdefault(noun, [])
            if loss.lost:
                counts.append(f"{tool.name} {loss.lost:,} of {loss.total:,}")
    for noun, counts in counts_by_noun.items():
        if counts:
            yield f"Lost {noun}: {'; '.join(counts)}."


def _limits(choice: Choice, leader: Candidate, options: Options, roles: Roles) -> Iterator[str]:
    gains = {name: part.estimate.mean for name, part in leader.tested.parts.items()}
    clear_gains = [gain for gain in gains.values() if abs(gain) > options.margin / 2]
    if clear_gains and min(clear_gains) < 0 < max(clear_gains):
        listed = ", ".join(f"{classifier} {gain:+.3f}" for classifier, gain in gains.items())
        yield f"The classifiers disagree on {leader.name}: {listed}."
    if not choice.chosen:
        return
    if leader.within_gate is False:
        distortion = f"{roles['distortion'].heading} {leader.score('distortion'):.2f}"
        yield f"{leader.name} fails the safety gate ({distortion}), which a gain outranks."
    if options.baseline and leader.gain_over_original < -options.margin:
        yield f"The original text still beats it by {-leader.gain_over_original:.3f}."


def _controls(choice: Choice, leader: Candidate, candidates: list[Candidate]) -> Iterator[str]:
    for control in candidates:
        if not control.control or control.verdict != "helpful":
            continue
        if not choice.chosen:
            yield f"The control {control.name} helps ({control.gain:+.3f}), so a better tool might."
        elif leader.gain <= control.gain or leader.p_against(control) >= ALPHA:
            yield f"The control {control.name} does about as well or better ({control.gain:+.3f})."


def _is_marginal(tool: Candidate, options: Options) -> bool:
    lowest, highest = _CLOSE
    is_barely_significant = lowest < (tool.p_adjusted or 0) < highest
    return is_barely_significant or tool.gain - options.margin < tool.tested.estimate.error / 2


def _curve(leader: Candidate) -> Iterator[str]:
    if not leader.curve:
        return
    (few, small), *_, (many, large) = leader.curve.items()
    # The smaller sizes have the first repeat's folds, or the same test rows.
    trend = large.test(large.differences[: len(small.differences)] - small.differences)
    course = "is not shown to shrink or grow"
    if trend.p_value < ALPHA:
        course = "shrinks" if trend.mean < 0 else "grows"
    yield (
        f"From {few:,} to {many:,} training rows, {leader.name}'s gain {course}: "
        f"{small.estimate.mean:+z.3f}, then {large.estimate.mean:+z.3f}."
    )


def _gold(candidates: list[Candidate], roles: Roles) -> Iterator[str]:
    tools = [tool for tool in candidates if "gold_merges" in tool.by_role and not tool.control]
    if not tools:
        return
    best = max(tools, key=lambda tool: tool.score("gold_merges"))
    yield (
        f"Against gold lemmas, {best.name} is the most accurate "
        f"({roles['gold_merges'].heading} {best.score('gold_merges'):.3f})."
    )
    most_exact = max(tools, key=lambda tool: tool.score("gold_lemmas"))
    if most_exact is not best:
        share = most_exact.score("gold_lemmas")
        yield f"{most_exact.name} gives most words their exact lemma ({share:.0%})."
    unchanged = best.by_role["gold_lemmas_change"].original or 0
    if worse := [tool for tool in tools if tool.score("gold_lemmas") < unchanged]:
        yield f"The unchanged text has more exact lemmas ({unchanged:.0%}) than {_names(worse)}."
