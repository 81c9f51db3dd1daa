from dataclasses import replace

import numpy as np
import pytest

import normeval_hf
from normeval_hf.advice.characters import character_trial
from normeval_hf.advice.choice import Drawback, choose
from normeval_hf.advice.recommendation import recommend
from normeval_hf.advice.verdict import Candidate, judge
from normeval_hf.core.effects import Blind, Effect, Side
from normeval_hf.core.records import Bm25, Search
from normeval_hf.core.significance import corrected_t, holm
from normeval_hf.core.values import Value
from normeval_hf.findings.results import Loss
from normeval_hf.scoring.metric import roles_of

OPTIONS = normeval_hf.Options()
TASK = Search(Bm25(0.9, 0.4, "1"), "ndcg", queries=1000)


def outcome(name, delta, noise=0.01, anld=0.1, ses=1.2, cr=1.3, parts=(), lost=0, plain=None):
    wobble = np.random.default_rng(list(name.encode())).normal(size=(5, 10))

    def effect(mean, **more):
        change = mean + noise * (wobble - wobble.mean()) / wobble.std(ddof=1)
        sides = Side(np.zeros((5, 10)), "original"), Side(change, name)
        return Effect("macro-F1", *sides, corrected_t, **more)

    by_classifier = {classifier: effect(mean) for classifier, mean in parts}
    whole = None if delta is None else effect(delta, parts=by_classifier)
    scores = {"distortion": Value(anld), "effectiveness": Value(ses), "compression": Value(cr)}
    is_control = name.startswith("truncate")
    return Candidate(name, is_control, scores, whole, {"negations": Loss(lost, 9)}, plain)


def advice(*outcomes):
    return recommend(choice_among(outcomes), None, OPTIONS, TASK, roles_of(["cr", "anld"]))


def choice_among(outcomes):
    return choose(judge(list(outcomes), OPTIONS), OPTIONS.margin)


def drawbacks(*outcomes):
    """Of each tied tool, by name. The chosen one has None."""
    choice = choice_among(outcomes)
    return {tool.name: choice.drawbacks.get(tool) for tool in choice.tied}


def with_effect(candidate, **changes):
    return replace(candidate, effect=replace(candidate.effect, **changes))


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.5]) == pytest.approx([0.04, 0.09, 0.09, 0.5])


@pytest.mark.parametrize(
    ("delta", "noise", "verdict"),
    [
        (None, 0, "untested"),
        (-0.005, 0.001, "neutral"),
        (-0.009, 0.005, "harmful"),
        (0.03, 0.01, "helpful"),
        (0.009, 0.005, "inconclusive"),
        (0.03, 0.1, "inconclusive"),
    ],
)
def test_verdicts(delta, noise, verdict):
    assert judge([outcome("it", delta, noise)], OPTIONS)[0].verdict == verdict


@pytest.mark.parametrize(("mean", "verdict"), [(0.0030, "neutral"), (0.0048, "inconclusive")])
def test_neutral_needs_the_90_percent_interval_inside_the_margin(mean, verdict):
    # The standard error is 0.01 × √(1/50 + 1/9) = 0.00362. With 49 degrees of freedom, half the
    # 90% interval is 0.00607; half the 95% one is 0.00728, and half the 80% one 0.00470.
    assert judge([outcome("it", mean)], OPTIONS)[0].verdict == verdict


def test_each_tool_that_scores_higher_gets_its_true_reason():
    tools = [
        outcome("rough", 0.063, anld=0.3),
        outcome("lossy", 0.062, anld=0.05, lost=1),
        outcome("chosen", 0.061, anld=0.145),
        outcome("gentlest", 0.060, anld=0.139),
    ]
    assert drawbacks(*tools) == {
        "rough": Drawback.DISTORTS,
        "lossy": Drawback.LOSES_WORDS,
        "chosen": None,
        "gentlest": Drawback.GAINS_LESS,
    }
    result = advice(*tools)
    assert result.normalizer == "chosen"
    assert "It ties with rough, lossy and gentlest." in result.reason
    assert "rough scores higher, but changes words more than gentlest (ANLD 0.300" in result.reason
    assert "lossy scores higher, but loses negations" in result.reason
    assert "words less" not in result.reason


def test_controls_stay_outside_the_holm_family():
    marginal = outcome("it", 0.016, 0.02)
    assert judge([marginal, outcome("truncate:4", 0, 0.1)], OPTIONS)[0].verdict == "helpful"
    assert judge([marginal, outcome("other", 0, 0.1)], OPTIONS)[0].verdict == "inconclusive"


def test_the_gentlest_of_the_tied_wins_although_it_fails_the_gate():
    tools = [
        outcome("best", 0.062, anld=0.3),
        outcome("gentle", 0.06, anld=0.25),
        outcome("weak", 0.02, anld=0.01),
    ]
    assert drawbacks(*tools) == {"best": Drawback.DISTORTS, "gentle": None}
    assert [tool.within_gate for tool in judge(tools, OPTIONS)] == [False, False, True]
    result = advice(*tools)
    assert result.normalizer == "gentle"
    assert "fails the safety gate" in result.reason


@pytest.mark.parametrize(
    ("rival", "drawback"),
    [
        (outcome("other", 0.06, anld=0.12), Drawback.GAINS_LESS),
        (outcome("gentler", 0.063, anld=0.01, lost=2), Drawback.LOSES_WORDS),
        (outcome("best+repair", 0.064, anld=0.1, plain="best"), Drawback.LEARNS),
    ],
)
def test_among_the_tied_loss_counts_first_then_gain_and_only_a_clear_gap_in_anld(rival, drawback):
    best = outcome("best", 0.062, anld=0.139)
    assert drawbacks(rival, best) == {"best": None, rival.name: drawback}
    assert advice(rival, best).normalizer == "best"


def test_a_repaired_tool_wins_if_it_is_shown_to_beat_its_plain_twin():
    repaired = outcome("best+repair", 0.2, plain="best")
    assert advice(repaired, outcome("best", 0.062, anld=0.139)).normalizer == "best+repair"


def test_if_every_tied_tool_loses_words_the_gain_decides():
    tools = outcome("first", 0.062, lost=3), outcome("second", 0.06, lost=1)
    assert drawbacks(*tools) == {"first": None, "second": Drawback.GAINS_LESS}


def test_a_control_is_never_recommended():
    result = advice(
        outcome("tool", 0, lost=4, parts=[("svm", 0.02), ("nb", -0.02)]),
        outcome("truncate:4", 0.1, ses=9),
    )
    assert (result.decision, result.normalizer, result.for_compression) == ("leave", None, None)
    for part in ("The control truncate:4 helps", "disagree", "negations: tool 4 of 9"):
        assert part in result.reason


@pytest.mark.parametrize(("gain", "is_named"), [(0.1, True), (0.06, True), (0.02, False)])
def test_a_helpful_control_is_named_unless_the_chosen_tool_beats_it(gain, is_named):
    result = advice(outcome("tool", 0.062), outcome("truncate:4", gain))
    assert result.normalizer == "tool"
    assert ("The control truncate:4" in result.reason) == is_named


# The standard error is the noise × √(1/50 + 1/9): 0.0362 for 0.1, and 0.00362 for 0.01.
@pytest.mark.parametrize(
    ("gain", "noise", "decision", "certainty"),
    [
        (0.08, 0.1, "use", "shown"),
        (0.037, 0.1, "use", "likely"),
        (0.036, 0.1, "leave", "likely"),  # below its standard error
        (0.0051, 0.001, "use", "likely"),
        (0.0049, 0.001, "leave", "shown"),  # below half the margin
        (0.0040, 0.01, "leave", "likely"),  # its 90% interval ends at 0.01007
        (0.0039, 0.01, "leave", "shown"),
        (-0.5, 0.1, "leave", "shown"),
    ],
)
def test_the_decision_does_not_wait_for_significance(gain, noise, decision, certainty):
    result = advice(outcome("it", gain, noise))
    assert (result.decision, result.certainty) == (decision, certainty)
    assert result.normalizer == ("it" if decision == "use" else None)


def test_a_steady_gain_is_used_although_a_noisy_one_is_higher():
    assert advice(outcome("noisy", 0.03, 0.1), outcome("steady", 0.02)).normalizer == "steady"


@pytest.mark.parametrize(("gentle_gain", "chosen"), [(0.091, "gentle"), (0.089, "rough")])
def test_a_gap_above_the_margin_is_no_tie_although_the_test_cannot_show_it(gentle_gain, chosen):
    tools = outcome("rough", 0.1, 0.1, anld=0.3), outcome("gentle", gentle_gain, 0.1)
    assert advice(*tools).normalizer == chosen


def test_leaving_is_not_shown_while_any_tool_could_gain_or_was_not_measured():
    idle = outcome("idle", 0, 0.001)
    result = advice(idle, outcome("noisy", -0.01, 0.1))
    assert (result.decision, result.certainty) == ("leave", "likely")
    assert "noisy could still gain 0.01 or more" in result.reason
    unseen = with_effect(outcome("unseen", 0, 0.001), blind=Blind.SPELLING)
    assert (advice(idle, unseen).decision, advice(idle, unseen).certainty) == ("leave", "likely")


@pytest.mark.parametrize(
    ("tools", "action"),
    [
        ([outcome("it", 0.06)], "Use it: expect a gain of about 0.060 in macro-F1."),
        (
            [outcome("it", 0.007)],
            "Use it: expect a gain of about 0.007 in macro-F1, so this choice barely matters.",
        ),
        (
            [outcome("it", -0.006), outcome("worse", -0.1)],
            "Leave the text alone: the best tool, it, changes macro-F1 by -0.006, so this choice "
            "barely matters.",
        ),
        (
            [outcome("it", 0.003, 0.1)],
            "Leave the text alone: it changes macro-F1 by +0.003, which may be chance.",
        ),
        ([outcome("it", -0.2)], "Leave the text alone: it changes macro-F1 by -0.200."),
    ],
)
def test_the_first_sentence_is_an_action_with_its_gain(tools, action):
    result = advice(*tools)
    assert result.action == action
    assert result.reason.startswith(f"{action} ")


@pytest.mark.parametrize(
    ("change", "noise", "in_pipeline"),
    [(0.02, 0.01, True), (-0.004, 0.001, True), (-0.03, 0.1, True), (-0.006, 0.01, False)],
)
def test_ngrams_stay_unless_they_are_clearly_worse(change, noise, in_pipeline):
    trial = character_trial({"svm": outcome("it", change, noise).effect}, margin=0.01)
    assert (trial.change, trial.in_pipeline) == (pytest.approx(change), in_pipeline)


def test_ngrams_must_match_the_best_classifier_on_words():
    gaining = outcome("it", 0.05).effect
    ahead = replace(outcome("other", 0.01).effect, before=Side(np.full((5, 10), 0.2), "words"))
    trial = character_trial({"gaining": gaining, "ahead": ahead}, margin=0.01)
    assert (trial.classifier, trial.in_pipeline) == ("gaining", False)
    assert trial.change == pytest.approx(0.05 - 0.2)


def test_the_reason_says_why_an_interval_above_zero_is_not_enough():
    corrected, too_small = "once corrected for the number of normalizers", "Gains below 0.01"
    marginal = outcome("it", 0.016, 0.02)
    among_others = advice(marginal, outcome("other", 0, 0.1)).reason
    assert (corrected in among_others, too_small in among_others) == (True, False)
    small_gain = advice(outcome("it", 0.009, 0.005)).reason
    assert (corrected in small_gain, too_small in small_gain) == (False, True)

    # Wilcoxon's p on five folds is at least 0.0625, with no correction.
    weak_test = with_effect(
        marginal, test=lambda differences: replace(corrected_t(differences), p_value=0.0625)
    )
    assert weak_test.effect.interval[0] > 0
    neither = advice(weak_test).reason
    assert (corrected in neither, too_small in neither) == (False, False)


@pytest.mark.parametrize(
    ("blind", "explanation"),
    [
        (Blind.SPELLING, "Not measurable with this tokenizer: under it, only case, punctuation"),
        (Blind.WORD_ORDER, "under it, each row has the same words in another order"),
        (Blind.AT_CHANCE, "The model learned nothing"),
    ],
)
def test_a_change_that_could_not_have_shown_decides_nothing_and_is_explained(blind, explanation):
    result = advice(with_effect(outcome("it", 0, 0.001), blind=blind))
    assert (result.decision, result.certainty) == ("undecided", None)
    assert explanation in result.reason


@pytest.mark.parametrize(
    ("gain_on_few", "course"),
    [(0.1, "shrinks"), (0.0, "grows"), (0.05, "is not shown to shrink or grow")],
)
def test_the_reason_gives_the_course_of_the_curve(gain_on_few, course):
    tool = outcome("it", 0.05)
    curve = {50: outcome("on few rows", gain_on_few).effect, 900: tool.effect}
    assert f"it's gain {course}:" in advice(replace(tool, curve=curve)).reason


def test_for_compression_follows_the_papers_rule():
    rivals = [
        outcome("rough", 0, anld=0.21, ses=2),
        outcome("harmful", -0.1, ses=2),
        outcome("idle", 0, cr=1.005, ses=2),
        outcome("less", 0, ses=1.1),
        outcome("loses negation", 0, ses=2, lost=1),
    ]
    assert advice(*rivals, outcome("right", 0, anld=0.2)).for_compression == "right"


def test_for_compression_prefers_a_plain_tool_to_its_repaired_twin():
    repaired = outcome("it+repair", 0, ses=2, plain="it")
    assert advice(repaired, outcome("it", 0)).for_compression == "it"
    assert advice(repaired, outcome("it", -0.1)).for_compression == "it+repair"


@pytest.mark.parametrize("rival", [{}, {"lost": 3}, {"anld": 0.3}, {"plain": "first"}])
def test_of_equal_scores_none_is_called_higher(rival):
    first, second = outcome("first", 0.05), outcome("second", 0.05, **rival)
    second = replace(second, effect=first.effect)
    for result in (advice(first, second), advice(second, first)):
        assert "scores the same" in result.reason
        assert "scores high" not in result.reason
