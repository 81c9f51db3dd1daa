from normeval_hf.hf import module  # From: .

_KWARGS_DESCRIPTION = """
Args:
    predictions (list of str): the normalized texts.
    references (list of str): the original texts. With `sources` they are the gold forms, which
        this metric does not read.
    sources (list of str, optional): the original texts.
    tokenizer (str or function, default "words"): "words" ignores case and punctuation; "exact"
        and "whitespace" do not.
    language (str, optional): such as "bn" or "en".
    beta (float, default 1): above 1, compression weighs more than meaning.
    encoder (str or object, optional): a Hub id, a folder, or an object with `.encode(texts)`.
        The default is DistilBERT if `language` is "en", and otherwise multilingual MiniLM.
    device (str, optional): such as "cpu" or "cuda". The default is a GPU if there is one.
    precision (str, default "fp32"): or "bf16" or "fp16".
    batch_size (int, optional): texts in one batch of the encoder.
    max_rows (int, optional): embed only a sample of this size, drawn by `seed` (default 42).
    irs_error (float, default 0): stop embedding rows when the 95% interval of IRS is this
        narrow on each side.
    details (bool, default False): add `aes_details`, with the signature.

Returns:
    aes (float): from 0, for unchanged text, to 1. Higher is better.
    aes_vrg (float): the share of the vocabulary that was saved.

Examples:
    >>> aes = evaluate.load("./metrics/aes")
    >>> original = ["The cats were running", "A cat runs"]
    >>> normalized = ["the cat were run", "a cat run"]
    >>> result = aes.compute(predictions=normalized, references=original, language="en")
    >>> round(result["aes"], 2), round(result["aes_vrg"], 2)
    (0.44, 0.29)
"""


class Aes(module.Module):
    """Algorithm Effectiveness Score (AES): a weighted mean of meaning kept and vocabulary saved.

        VRG = max(0, 1 − 1 ÷ CR)
        AES = (1 + β²) · IRS · VRG ÷ (β² · IRS + VRG)

    The code of the formula is in score.py, beside this file.
    """

    usage = _KWARGS_DESCRIPTION
