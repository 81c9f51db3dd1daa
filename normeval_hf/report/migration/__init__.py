"""Reports that earlier releases saved, brought to today's format. Nothing is taken away."""

from typing import Any

from normeval_hf.report.migration.format_1 import from_format_1
from normeval_hf.report.migration.format_2 import from_format_2


def upgraded(data: dict[str, Any]) -> dict[str, Any]:
    if data["format"] == 1:
        data = from_format_1(data)
    if data["format"] == 2:
        data = from_format_2(data)
    return data
