from normeval_hf.hf import module  # From: .


class Paice(module.Module):
    """Paice's under- and overstemming indices against gold lemmas, and the error rate relative to
    truncation (ERRT).
    """

    row_inputs = (("lemmas", "each original text with gold lemmas in place of its words"),)
    outputs = "paice, paice_ui, _oi, _sw, _precision, _recall, _f1, _accuracy, with intervals"
