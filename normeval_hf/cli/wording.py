"""Options as the command names them."""


def as_flag(option: str, value: object) -> str:
    name = option.replace("_", "-")
    if value is False:
        return f"--{name} none" if option.endswith("_column") else f"--no-{name}"
    if value is None or value is True:
        return f"--{name}"
    return f"--{name} {value}"
