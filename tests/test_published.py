import error_rate
import published
import pytest
import texts
from conftest import need

import normeval_hf


def test_flores(data):
    got = published.flores()
    assert {key: got[key] for key in published.FLORES} == pytest.approx(published.FLORES, abs=1e-6)


def test_sentiment_with_the_quick_classifiers(data):
    need("bnltk")
    got = published.sentiment(["lr", "nb"])
    expected = {
        key: value
        for key, value in published.SENTIMENT.items()
        if not key.startswith(("mpd_svm", "mpd_rf"))
    }
    assert {key: got[key] for key in expected} == pytest.approx(expected, abs=1e-6)


def test_banlemma_compression(real):
    need("banlemma")
    report = normeval_hf.compare(
        real("bangla_sentiment"), ["banlemma"], tokenizer="whitespace", metrics="cr"
    )
    assert report.results["banlemma"]["cr"] == 11880 / 8124


def test_the_default_test_is_quiet_without_an_effect_and_finds_a_real_one(data):
    pool = texts.labelled_rows("sib200", "en")

    def times_fired(case):
        trials = (error_rate.draw_trial(case, pool, "en", seed) for seed in range(3))
        return sum(error_rate.ours_fires(trial, "en")[0] for trial in trials)

    assert sum(map(times_fired, error_rate.NULL_CASES)) <= 2
    assert times_fired(error_rate.POWER_CASE) > 0
