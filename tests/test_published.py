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
    pool = list(zip(*texts.labelled("sib200", "en"), strict=True))
    fired = [
        error_rate.rate(error_rate.ours_fires, case, pool, "en", 3, 1)
        for case in error_rate.NULL_CASES
    ]
    assert sum(fired) * 3 <= 2
    assert error_rate.rate(error_rate.ours_fires, error_rate.POWER_CASE, pool, "en", 3, 1) > 0
