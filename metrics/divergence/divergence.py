from normeval_hf.hf import module  # From: .


class Divergence(module.Module):
    """Distribution shift: the Jensen–Shannon divergence, in bits, between word frequencies before
    and after normalization.
    """

    outputs = "divergence, divergence_kl"
