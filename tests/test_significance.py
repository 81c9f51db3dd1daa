"""The paired tests and `Effect`, against scipy and against enumeration."""

from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from normeval_hf.core.effects import Blind, Effect, Side
from normeval_hf.core.significance import Estimate, clustered_t, corrected_t, sampled_mean, wilcoxon


@pytest.mark.parametrize("freedom", [9, 49, 999])
def test_the_detectable_effect_is_found_four_times_in_five(freedom):
    estimate = Estimate(mean=0, error=0.02, freedom=freedom, p_value=1)
    statistic = stats.nct(freedom, estimate.detectable / estimate.error)
    assert statistic.sf(stats.t(freedom).ppf(0.975)) == pytest.approx(0.8, abs=0.005)


def test_wilcoxon_gives_the_median_of_each_repeats_p_and_the_corrected_interval():
    differences = np.random.default_rng(0).normal([[0], [0.6], [3]], size=(3, 10))
    lowest, median, highest = sorted(stats.wilcoxon(repeat).pvalue for repeat in differences)
    assert lowest < median < highest
    assert wilcoxon(differences).p_value == median
    assert wilcoxon(differences).interval() == corrected_t(differences).interval()


def test_clusters_of_one_size_are_tested_as_their_means_are():
    values = np.random.default_rng(0).normal(0.2, size=(30, 4))
    estimate = clustered_t(values.ravel(), np.repeat(np.arange(30), 4))
    expected = stats.ttest_1samp(values.mean(axis=1), 0)
    assert estimate.p_value == pytest.approx(expected.pvalue)
    assert estimate.interval() == pytest.approx(tuple(expected.confidence_interval()))


def test_scores_that_all_agree_keep_some_doubt():
    assert corrected_t(np.full((2, 5), 0.1), rows=40).error == 1 / 40
    agreeing = clustered_t(np.ones(60), np.arange(60) % 3, rows=60)
    assert agreeing.p_value == stats.binomtest(3, 3).pvalue


def test_the_error_of_a_sampled_mean_is_the_spread_over_all_samples():
    population = np.random.default_rng(0).normal(size=8)
    estimates = [sampled_mean(np.array(drawn), 8) for drawn in combinations(population, 5)]
    stated = np.mean([estimate.error**2 for estimate in estimates])
    assert stated == pytest.approx(np.var([estimate.mean for estimate in estimates]))


def effect_of(name, scores, **more):
    before = Side(np.zeros((1, len(scores))), "original")
    return Effect("accuracy", before, Side(np.array([scores]), name), corrected_t, **more)


def test_only_a_bounded_measure_has_its_interval_cut_at_one():
    low, high = effect_of("it", [1, -1, 1], is_bounded=False).interval
    assert low < -1 < 1 < high
    assert effect_of("it", [1, -1, 1]).interval == (-1, 1)


def test_two_normalizers_can_be_compared_if_the_model_learned_under_either():
    at_chance = effect_of("at chance", [0.0, 0.1, 0.0], blind=Blind.AT_CHANCE)
    also_at_chance = effect_of("also at chance", [0.1, 0.0, 0.0], blind=Blind.AT_CHANCE)
    learned = effect_of("learned", [0.4, 0.5, 0.5])
    assert learned.against(at_chance).blind is None
    assert at_chance.against(learned).blind is None
    assert at_chance.against(also_at_chance).blind is Blind.AT_CHANCE
