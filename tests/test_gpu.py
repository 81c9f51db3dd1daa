"""Each pretrained path on a CUDA card, against the same path on the processor."""

import pytest
import torch
import transformers

from normeval_hf import InputError, compare, normalize

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA card")
TOLERANCES = {"fp32": 1e-4, "fp16": 5e-3, "bf16": 2e-2}


def on_both(corpus, key, precision="fp32", **options):
    """The score on the processor, and on the card, which a run chooses by itself."""
    how = {"language": "en", "cache": False, **options}
    on_processor = compare(corpus, "snowball", device="cpu", **how)
    on_card = compare(corpus, "snowball", precision=precision, **how)
    assert "cuda" in on_card.signature
    assert "cuda" not in on_processor.signature
    return on_processor.results["snowball"][key], on_card.results["snowball"][key]


@pytest.mark.parametrize("precision", TOLERANCES)
def test_irs(sample, tiny, precision):
    expected, found = on_both(sample[0], "irs", precision, metrics="irs", encoder=tiny["electra"])
    assert found == pytest.approx(expected, abs=TOLERANCES[precision])


def test_dense_search(sample, tiny):
    texts = sample[0]
    judged = {"queries": [text[:25] for text in texts[:40]], "relevant": range(40)}
    expected, found = on_both(
        texts, "retrieval_original", metrics="retrieval", retriever=tiny["electra"], **judged
    )
    assert found == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("prefix", ["", "zero-shot:"])
def test_a_frozen_classifier(sample, tiny, tmp_path, prefix):
    names = ["contradiction", "entailment"]
    transformers.AutoModelForSequenceClassification.from_pretrained(
        tiny["electra"], id2label=dict(enumerate(names)), initializer_range=1.0
    ).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(tiny["electra"]).save_pretrained(tmp_path)
    expected, found = on_both(
        sample[0][:60],
        "mpd_original",
        labels=names * 30,
        metrics="mpd",
        model=f"{prefix}{tmp_path}",
    )
    assert found == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("precision", TOLERANCES)
@pytest.mark.parametrize(
    "labels", [["a", "b"], [["a", "c"], ["b"]], [0.5, 2.5]], ids=["classes", "lists", "numbers"]
)
def test_fine_tuning_learns_and_leaves_the_generator_alone(tiny, labels, precision):
    texts = [f"the {word} was {number}" for number in range(40) for word in ("river", "market")]
    state = torch.cuda.get_rng_state()
    report = compare(
        texts, "porter", labels=labels * 40, test_set=(texts, labels * 40), metrics="mpd",
        classifiers=f"hf:{tiny['electra']}", epochs=30, learning_rate=5e-3, precision=precision,
    )  # fmt: skip
    assert report.results["porter"]["mpd_original"] > 0.9
    assert torch.equal(torch.cuda.get_rng_state(), state)


def test_a_seq2seq_step(sample, tiny):
    step = f"hf:{tiny['t5']}"
    on_processor = normalize(sample[0][:5], step, device="cpu", cache=False)
    assert normalize(sample[0][:5], step, cache=False) == on_processor


def test_a_full_card_names_the_way_out(sample, tiny):
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(1e-9)
    try:
        with pytest.raises(InputError, match="device='cpu'"):
            compare(
                [text * 9 for text in sample[0]], "porter", metrics="irs", encoder=tiny["electra"]
            )
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
