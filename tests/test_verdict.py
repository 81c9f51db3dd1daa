import numpy as np
import pytest

import normeval_hf
from normeval_hf.advice.recommendation import recommend
from normeval_hf.advice.verdict import Candidate, judge
from normeval_hf.core.effects import Effect, Side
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
    return recommend(judge(list(outcomes), OPTIONS), OPTIONS, TASK, roles_of(["cr", "anld"]))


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
    result = advice(
        outcome("rough", 0.063, anld=0.3),
        outcome("lossy", 0.062, anld=0.05, lost=1),
        outcome("chosen", 0.061, anld=0.145),
        outcome("gentlest", 0.060, anld=0.139),
    )
    assert result.normalizer == "chosen"
    assert "rough scores higher, but changes words more than gentlest (ANLD 0.300" in result.reason
    assert "lossy scores higher, but loses negations" in result.reason
    assert "words less" not in result.reason


def test_controls_stay_outside_the_holm_family():
    marginal = outcome("it", 0.016, 0.02)
    assert judge([marginal, outcome("truncate:4", 0, 0.1)], OPTIONS)[0].verdict == "helpful"
    assert judge([marginal, outcome("other", 0, 0.1)], OPTIONS)[0].verdict == "inconclusive"
    assert "close call" in advice(marginal).reason


def test_the_gentlest_of_the_tied_wins_and_the_tie_is_named():
    result = advice(
        outcome("best", 0.062, anld=0.3),
        outcome("gentle", 0.06, anld=0.25),
        outcome("weak", 0.02, anld=0.01),
    )
    assert result.normalizer == "gentle"
    assert "ties with best." in result.reason
    assert "fails the safety gate" in result.reason
    assert "close call" not in result.reason


def test_among_the_tied_loss_counts_first_then_gain_and_only_a_clear_gap_in_anld():
    best = outcome("best", 0.062, anld=0.139)
    assert advice(best, outcome("other", 0.06, anld=0.12)).normalizer == "best"
    assert advice(outcome("lossy", 0.063, anld=0.01, lost=2), best).normalizer == "best"
    assert advice(outcome("best+repair", 0.064, anld=0.1, plain="best"), best).normalizer == "best"
    assert advice(outcome("best+repair", 0.2, plain="best"), best).normalizer == "best+repair"


def test_a_control_is_never_recommended():
    result = advice(
        outcome("tool", 0, lost=4, parts=[("svm", 0.02), ("nb", -0.02)]),
        outcome("truncate:4", 0.1, ses=9),
    )
    assert (result.decision, result.normalizer, result.for_compression) == ("leave", None, "tool")
    for part in ("The control truncate:4 helps", "disagree", "negations: tool 4 of 9"):
        assert part in result.reason


def test_too_few_rows_are_undecided_and_the_reason_says_how_many_would_do():
    # The standard error is 0.1 × √(1/50 + 1/9) = 0.0362, and must come down to 0.03 ÷ 2.8.
    result = advice(outcome("it", 0.03, 0.1), outcome("bad", -0.5))
    assert (result.decision, result.rows_needed) == ("undecided", 11_000)
    assert "About 11,000 queries would settle it" in result.reason
    assert advice(outcome("bad", -0.5)).decision == "leave"


def test_for_compression_follows_the_papers_rule():
    rivals = [
        outcome("rough", 0, anld=0.21, ses=2),
        outcome("harmful", -0.1, ses=2),
        outcome("idle", 0, cr=1.005, ses=2),
        outcome("less", 0, ses=1.1),
    ]
    assert advice(*rivals, outcome("right", 0, anld=0.2)).for_compression == "right"
