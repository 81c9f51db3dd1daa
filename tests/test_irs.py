import random
from unittest.mock import patch

import irs_coverage
import numpy as np
import pytest
import torch
from conftest import Trigrams, score
from scipy import stats
from sklearn.metrics.pairwise import cosine_similarity

import normeval_hf
from normeval_hf import InputError
from normeval_hf.models import embedder, encoder, onednn
from normeval_hf.models.pretrained import Checkpoint


@pytest.mark.parametrize(
    ("language", "model"), [("en", embedder.ENGLISH), ("bn", embedder.MULTILINGUAL)]
)
def test_equals_sentence_transformers_mean_pooling(language, model):
    from sentence_transformers import SentenceTransformer

    texts = normeval_hf.load_corpus("sample", language)["text"][:12]
    cut = normeval_hf.normalize(texts, "truncate:4")
    reference = SentenceTransformer(model)
    expected = cosine_similarity(reference.encode(texts), reference.encode(cut)).diagonal()
    details = score("irs", texts, cut, language=language, details=True)["irs_details"]
    assert details["cosines"] == pytest.approx(expected, abs=1e-5)
    assert model in details["signature"]


def test_floor_rescaling_and_interval(sample, trigrams):
    texts, stems = sample[0][:30], sample[1][:30]
    cosines = cosine_similarity(trigrams.encode(texts), trigrams.encode(stems))
    own, floor = cosines.diagonal(), cosines[~np.eye(30, dtype=bool)].mean()
    low, high = stats.ttest_1samp(own, 0).confidence_interval()
    expected = {
        "irs": own.mean(),
        "irs_rows": 30,
        "irs_low": low,
        "irs_high": high,
        "irs_floor": floor,
        "irs_rescaled": (own.mean() - floor) / (1 - floor),
    }
    assert score("irs", texts, stems, encoder=trigrams) == pytest.approx(expected, abs=1e-6)
    # Copies of a row are neither mismatches nor further evidence.
    expected["irs_rows"] = 90
    assert score("irs", texts * 3, stems * 3, encoder=trigrams) == pytest.approx(expected, abs=1e-6)


def test_one_distinct_row_has_no_floor(trigrams):
    assert list(score("irs", ["cats"] * 2, ["cat"] * 2, encoder=trigrams)) == ["irs", "irs_rows"]


def test_text_past_the_window_is_embedded_whole(tiny, sample):
    start = " ".join(sample[0][:20])
    ends = [f"{start} {' '.join(sample[0][at : at + 20])}" for at in (20, 40)]
    assert score("irs", ends[:1], ends[1:], encoder=tiny["electra"])["irs"] < 0.9999


def test_batch_size_and_precision(tiny, sample):
    def irs(**options):
        return score("irs", sample[0][:50], sample[1][:50], encoder=tiny["electra"], **options)[
            "irs"
        ]

    assert irs(batch_size=1) == pytest.approx(irs(), abs=1e-6)
    assert irs(precision="bf16") == pytest.approx(irs(), abs=5e-3)


def test_onednn_layers_give_the_plain_vectors(tiny, sample, monkeypatch):
    def load():
        found = encoder._load.__wrapped__(
            Checkpoint.find("encoder", tiny["electra"]), "cpu", "fp32"
        )
        return found, sum(isinstance(one, onednn._PackedLinear) for one in found.model.modules())

    if not torch.backends.cpu.get_cpu_capability().startswith("AVX"):
        pytest.skip("oneDNN is used on x86 only")
    fast, packed = load()
    assert packed == 7  # query, key, value, output, two feed-forward and the embedding's projection
    monkeypatch.setattr(onednn._PackedLinear, "forward", lambda *_: torch.zeros(2, 3, 32))
    plain, packed = load()  # the guard sees the wrong answer
    assert packed == 0
    monkeypatch.undo()
    np.testing.assert_allclose(fast.encode(sample[0][:20]), plain.encode(sample[0][:20]), atol=1e-5)


def test_an_encoder_that_cannot_read_the_script_is_refused():
    texts = normeval_hf.load_corpus("sample", "bn")["text"][:5]
    with pytest.raises(InputError, match=r"encoder .* cannot read this text's script.* row"):
        score("irs", texts, texts, encoder="distilbert/distilbert-base-uncased")


@pytest.mark.parametrize(
    ("option", "value"), [("encoder", "."), ("encoder", object()), ("device", "abacus")]
)
def test_a_model_that_cannot_be_loaded_is_an_error(option, value):
    with pytest.raises(InputError, match=option):
        score("irs", ["cats"], ["cat"], **{option: value})


def test_the_papers_bangla_encoder_path_on_its_architecture(tiny, monkeypatch):
    assert (
        embedder.default_encoder(normeval_hf.Options.of(protocol="paper", language="ben_Beng"))
        == "csebuetnlp/banglabert"
    )
    monkeypatch.setattr(embedder, "PAPER_BANGLA", tiny["electra"])
    texts = normeval_hf.load_corpus("sample", "bn")["text"][:10]
    result = score(
        "irs",
        texts,
        normeval_hf.normalize(texts, "bangla-light"),
        protocol="paper",
        language="bn",
        details=True,
    )
    assert result["irs_floor"] < result["irs"] < 1
    assert tiny["electra"] in result["irs_details"]["signature"]


def test_an_encoder_that_has_changed_is_asked_again(trigrams):
    assert score("irs", ["cats", "dogs"], ["cat", "dog"], encoder=trigrams)["irs"] < 0.9
    with patch.object(Trigrams, "encode", lambda self, texts: np.ones((len(texts), 3))):
        assert score("ses", ["cats", "dogs"], ["cat", "dog"], encoder=trigrams)["ses"] == 1


@pytest.fixture(params=["made up", "banking77"])
def many_texts(request, sample):
    if request.param == "banking77":
        return request.getfixturevalue("real")("banking77")["text"][:4000]
    draw = random.Random(0)
    words = " ".join(sample[0]).split()
    return [" ".join(draw.choices(words, k=8)) for _ in range(4000)]


def test_compare_samples_rows_whatever_their_order(many_texts, trigrams):
    def irs(rows, **options):
        tools = ["snowball", "truncate:2"]
        how = {"language": "en", "metrics": "irs", "encoder": trigrams, "details": True}
        return normeval_hf.compare(rows, tools, **how, **options)

    report, exact = irs(many_texts), irs(many_texts, irs_error=0).results
    for name, result in report.results.items():
        assert 400 <= result["irs_rows"] < exact[name]["irs_rows"] == 4000
        assert result["irs_high"] - result["irs_low"] <= 0.01
        assert result["irs"] == pytest.approx(exact[name]["irs"], abs=0.01)
        assert irs(many_texts[::-1]).results[name]["irs"] == pytest.approx(result["irs"], abs=1e-9)
        assert f"{result['irs_rows']:,}" in report.render(full=True)
    fewer, more = sorted(
        (set(result["irs_details"]["rows"]) for result in report.results.values()), key=len
    )
    assert fewer <= more
    assert irs(many_texts, protocol="paper").results["snowball"]["irs_rows"] == 4000


def test_the_sampled_interval_covers_the_value_of_all_rows():
    skewed = 1 - np.random.default_rng(0).gamma(0.7, 0.08, 9000)
    assert irs_coverage.coverage(skewed, 300)[0] >= 0.92
