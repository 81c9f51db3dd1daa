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
    details (bool, default False): add `divergence_details`, with the signature.

Returns:
    divergence (float): the Jensen–Shannon divergence. 0 is no change, and 1 means that no word
        is shared.
    divergence_kl (float): KL(P ‖ Q) in nats, with 1e-12 added to every count.

Examples:
    >>> divergence = evaluate.load("./metrics/divergence")
    >>> divergence.compute(predictions=["cat nap"], references=["cats nap"])["divergence"]
    0.5
"""


class Divergence(module.Module):
    """Distribution shift: how far word frequencies move from P, before, to Q, after.

        JSD = ½ KL(P ‖ M) + ½ KL(Q ‖ M), in bits, where M = (P + Q) ÷ 2

    The code of the formula is in score.py, beside this file.
    """

    usage = _KWARGS_DESCRIPTION
