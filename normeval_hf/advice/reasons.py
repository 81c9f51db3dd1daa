"""The sentences that explain a choice."""

from collections.abc import Iterator, Mapping

from normeval_hf.advice.characters import CharacterTrial
from normeval_hf.advice.choice import Choice, Drawback, could_gain, measured_among, tools_among
from normeval_hf.advice.verdict import Candidate
from normeval_hf.core.effects import Blind
from normeval_hf.core.errors import joined
from normeval_hf.core.options import ALPHA, Options
from normeval_hf.scoring.metric import Column, Role

Roles = Mapping[Role, Column]
_LAST_ROUND = (None, Drawback.GAINS_LESS)  # the chosen tool has no drawback
_UNSEEN = {
    Blind.SPELLING: "Not measurable with this tokenizer: under {names}, only case, punctuation or "
    "Unicode spelling changes, and words are compared without those.",
    Blind.WORD_ORDER: "Not measurable with this model: under {names}, each row has the same words "
    "in another order, and the model does not see their order.",
    Blind.AT_CHANCE: "The model learned nothing that these rows can show: on neither side are its "
    "predictions clearly better than chance. Check the labels, and that there are enough rows.",
    Blind.FINDS_NOTHING: "The search finds the relevant passages no more often than chance, on "
    "either side. Check the judgments, and that your engine counts passages from 0, best first.",
}


def action(choice: Choice, options: Options) -> str:
    """What to do, and what to expect of it."""
    if choice.decision == "undecided":
        return f"Undecided: {_why_undecided(choice, options)}."
    leader = _leader(choice)
    measure = leader.tested.measure
    if choice.chosen:
        instead = f" instead of {options.baseline}" if options.baseline else ""
        gains = "it gains" if choice.is_stand_in else "expect a gain of about"
        sentence = f"Use {leader.name}{instead}: {gains} {leader.gain:.3f} in {measure}"
    else:
        keep = f"Keep {options.baseline}" if options.baseline else "Leave the text alone"
        has_rivals = len(measured_among(choice.candidates)) > 1
        best = f"the best tool, {leader.name}," if has_rivals else leader.name
        sentence = f"{keep}: {best} changes {measure} by {leader.gain:+z.3f}"
    if choice.is_stand_in:
        sentence += " on generated queries"
    if _barely_matters(leader, options.margin):
        return f"{sentence}, so this choice barely matters."
    if not choice.chosen and leader.gain > 0:
        return f"{sentence}, which may be chance."
    return f"{sentence}."


def reasons(
    choice: Choice, characters: CharacterTrial | None, options: Options, roles: Roles
) -> Iterator[str]:
    """The most important first."""
    if choice.decision == "undecided":
        yield from _gold(choice.candidates, roles)
        yield from _unseen(choice)
        yield from _losses(choice)
        return
    leader = _leader(choice)
    yield from _certainty(choice, leader, options)
    if choice.chosen:
        yield from _tie(choice, leader, roles)
    if characters:
        yield _characters(characters, leader.tested.measure)
    harmful = [tool for tool in measured_among(choice.candidates) if tool.verdict == "harmful"]
    if harmful:
        yield f"{_names(harmful)} did harm."
    if choice.decision == "leave" and options.representation == "char":
        yield "With character n-grams, this corpus shows no need for stemming."
    yield from _unseen(choice)
    yield from _losses(choice)
    yield from _limits(choice, leader, options, roles)
    yield from _controls(choice, leader)
    yield from _curve(leader)
    yield from _gold(choice.candidates, roles)


def _leader(choice: Choice) -> Candidate:
    return choice.chosen or measured_among(choice.candidates)[0]


def _names(candidates: list[Candidate]) -> str:
    return joined(candidate.name for candidate in candidates)


def _interval(low: float, high: float) -> str:
    return f"95% interval {low:+z.3f} to {high:+z.3f}"


def _why_undecided(choice: Choice, options: Options) -> str:
    tools = tools_among(choice.candidates)
    if not tools:
        return "only controls were compared, so name a real normalizer"
    if not any(tool.effect for tool in tools):
        why = "nothing was tested on a task, which needs labels or queries"
        if options.metrics:
            why += ". The metrics that you choose must also include that task"
        return why
    return "no change could be measured"


def _barely_matters(tool: Candidate, margin: float) -> bool:
    """A small change with a wide interval may still be a large one."""
    low, high = tool.tested.estimate.interval(0.90)
    return abs(tool.gain) < margin and max(-low, high) < 2 * margin


def _certainty(choice: Choice, leader: Candidate, options: Options) -> Iterator[str]:
    margin = options.margin
    low, high = leader.tested.interval
    if choice.is_stand_in:
        yield (
            f"Those are sentences of your rows ({_interval(low, high)}). For real queries the "
            "advice is likely, but not shown, and gains are often smaller."
        )
    elif choice.chosen and choice.certainty == "shown":
        yield f"The gain is shown ({_interval(low, high)})."
    elif choice.chosen:
        yield f"The gain is likely, but not shown ({_interval(low, high)})."
        if low > 0 and leader.tested.estimate.p_value < ALPHA <= (leader.p_adjusted or 0):
            yield "It is not significant once corrected for the number of normalizers."
        elif low > 0 and leader.gain < margin:
            yield f"Gains below {margin:g} are treated as too small to matter."
    elif choice.certainty == "shown":
        yield f"It is shown that no tool gains {margin:g} or more."
    elif hopeful := [
        tool for tool in measured_among(choice.candidates) if could_gain(tool, margin)
    ]:
        yield (
            f"This is likely, but not shown: {hopeful[0].name} could still gain {margin:g} or more "
            f"({_interval(*hopeful[0].tested.interval)})."
        )
    else:
        yield "This is likely, but not shown, as some tools could not be measured."


def _characters(trial: CharacterTrial, measure: str) -> str:
    outcome = "so leave them out"
    if trial.in_pipeline and round(trial.change, 3) > 0:
        outcome = "so use them too"
    elif trial.in_pipeline:
        outcome = "which is not clearly worse, so the measured pipeline keeps them"
    return (
        f"Adding character n-grams changes {measure} by {trial.change:+z.3f} "
        f"({_interval(trial.low, trial.high)}), {outcome}."
    )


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
    tested = [tool for tool in tools_among(choice.candidates) if tool.effect]
    for blind, sentence in _UNSEEN.items():
        if tools := [tool for tool in tested if tool.tested.blind is blind]:
            yield sentence.format(names=_names(tools))


def _losses(choice: Choice) -> Iterator[str]:
    counts_by_noun: dict[str, list[str]] = {}
    for tool in choice.tied or tools_among(choice.candidates):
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
        yield f"{leader.name} fails the safety gate ({distortion}), but its gain matters more."
    if options.baseline and leader.gain_over_original < -options.margin:
        yield f"The original text still beats it by {-leader.gain_over_original:.3f}."


def _controls(choice: Choice, leader: Candidate) -> Iterator[str]:
    for control in choice.candidates:
        if not control.control or control.verdict != "helpful":
            continue
        if not choice.chosen:
            yield f"The control {control.name} helps ({control.gain:+.3f}), so a better tool might."
        elif leader.gain <= control.gain or leader.p_against(control) >= ALPHA:
            yield f"The control {control.name} does about as well or better ({control.gain:+.3f})."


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
