from normeval_hf.hf import module  # From: .


class Cr(module.Module):
    """Compression Ratio (CR): distinct words before normalization over distinct words after."""

    outputs = "cr, cr_vocabulary_original, cr_vocabulary_normalized"
