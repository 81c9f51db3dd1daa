import numpy as np
import pytest

import normeval_hf
from normeval_hf.advice.recommendation import recommend
from normeval_hf.advice.verdict import Judged, judge
from normeval_hf.core.significance import Effect, corrected_t, holm
from normeval_hf.findings.results import Loss

OPTIONS = normeval_hf.Options()


def outcome(name, delta, noise=0.01, anld=0.1, ses=1.2, cr=1.3, parts=(), lost=0, plain=None):
    wobble = np.random.default_rng(list(name.encode())).normal(size=(5, 10))

    def effect(mean, parts=None):
        change = mean + noise * (wobble - wobble.mean()) / wobble.std(ddof=1)
        return Effect("macro-F1", np.zeros((5, 10)), change, corrected_t, parts or {})

    whole = None if delta is None else effect(delta, {name: effect(mean) for name, mean in parts})
    values = {"anld": anld, "ses": ses, "cr": cr}
    return Judged(
        name, name.startswith("truncate"), values, whole, {"negations": Loss(lost, 9)}, plain
    )


def advice(*outcomes):
    return recommend(judge(list(outcomes), OPTIONS), OPTIONS, "a model", (1000, "row"))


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
    assert "ties with best," in result.reason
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
    assert "About 11,000 rows would settle it" in result.reason
    assert advice(outcome("bad", -0.5)).decision == "leave"


def test_for_compression_follows_the_papers_rule():
    rivals = [
        outcome("rough", 0, anld=0.21, ses=2),
        outcome("harmful", -0.1, ses=2),
        outcome("idle", 0, cr=1.005, ses=2),
        outcome("less", 0, ses=1.1),
    ]
    assert advice(*rivals, outcome("right", 0, anld=0.2)).for_compression == "right"
