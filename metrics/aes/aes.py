from normeval_hf.hf import module  # From: .


class Aes(module.Module):
    """Algorithm Effectiveness Score (AES): the weighted harmonic mean of IRS and the share of the
    vocabulary that was saved.
    """

    main_options = "beta, encoder, device, precision, batch_size, max_rows"
    outputs = "aes, aes_vrg"
