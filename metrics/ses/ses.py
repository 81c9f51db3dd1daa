from normeval_hf.hf import module  # From: .


class Ses(module.Module):
    """Stemming Effectiveness Score (SES): IRS × CR."""

    main_options = "encoder, device, precision, batch_size, max_rows"
    outputs = "ses, ses_cr, ses_irs"
