import numpy as np
import pytest

import normeval_hf
from normeval_hf.advice.recommendation import recommend
from normeval_hf.advice.verdict import Judged, judge
from normeval_hf.core.significance import Effect, corrected_t, holm
from normeval_hf.findings.results import Loss

OPTIONS = normeval_hf.Options()


def outcome(name, delta, noise=0.01, anld=0.1, ses=1.2, cr=1.3, parts=(), lost=0):
    wobble = np.random.default_rng(list(name.encode())).normal(size=(5, 10))

    def effect(mean, parts=None):
        change = mean + noise * (wobble - wobble.mean()) / wobble.std(ddof=1)
        return Effect("macro-F1", np.zeros((5, 10)), change, corrected_t, parts or {})

    whole = None if delta is None else effect(delta, {name: effect(mean) for name, mean in parts})
    values = {"anld": anld, "ses": ses, "cr": cr}
    return Judged(name, name.startswith("truncate"), values, whole, {"negations": Loss(lost, 9)})


def advice(*outcomes):
    return recommend(judge(list(outcomes), OPTIONS), OPTIONS)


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


def test_a_control_is_never_recommended():
    result = advice(
        outcome("tool", 0, lost=4, parts=[("svm", 0.02), ("nb", -0.02)]),
        outcome("truncate:4", 0.1, ses=9),
    )
    assert (result.normalizer, result.for_compression) == (None, "tool")
    # The standard error is 0.01 × √(1/50 + 1/9), and the two t quantiles sum to 2.86.
    for part in (
        "leave the text alone",
        "No real tool beats the control",
        "disagree",
        "negations: tool 4 of 9",
        "about 0.010",
    ):
        assert part in result.reason


def test_for_compression_follows_the_papers_rule():
    rivals = [
        outcome("rough", 0, anld=0.21, ses=2),
        outcome("harmful", -0.1, ses=2),
        outcome("idle", 0, cr=1.005, ses=2),
        outcome("less", 0, ses=1.1),
    ]
    assert advice(*rivals, outcome("right", 0, anld=0.2)).for_compression == "right"


@pytest.mark.parametrize(("language", "tool"), [("bn", "bangla-light"), ("en", "snowball")])
def test_stemming_is_favoured_on_sib200(real, language, tool):
    report = normeval_hf.compare(real("sib200", language), [tool, "truncate:4"], metrics="anld,mpd")
    assert report.recommendation["normalizer"] == tool
