"""Errors and notices that tell the user to set an option.

Python, the command and the Space each have their own name for an option, so a message keeps the
option as data, and whoever shows the message words it.
"""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Remedy:
    sentence: str  # with {option} where the option is named
    option: str  # its name in Python
    value: object = None  # if the sentence suggests one


# The option as an interface names it. None if it has no such option: the sentence is left out.
Wording = Callable[[str, object], str | None]


def in_python(option: str, value: object) -> str:
    return option if value is None else f"{option}={value!r}"


class Message(str):
    """Sentences. As a string it has Python's wording."""

    parts: tuple[str | Remedy, ...]

    def __new__(cls, *parts: str | Remedy) -> Message:
        flat: list[str | Remedy] = []
        for part in parts:
            flat += part.parts if isinstance(part, Message) else [part]
        message = super().__new__(cls, _joined(flat, in_python))
        message.parts = tuple(flat)
        return message

    def with_renamed(self, old: str, new: str) -> Message:
        """For a file that the user knows by another name than its path."""
        parts = (part.replace(old, new) if isinstance(part, str) else part for part in self.parts)
        return Message(*parts)


def worded(message: str, wording: Wording) -> str:
    return _joined(list(message.parts), wording) if isinstance(message, Message) else message


def _joined(parts: list[str | Remedy], wording: Wording) -> str:
    sentences = []
    for part in parts:
        if isinstance(part, str):
            sentences.append(part)
        elif (name := wording(part.option, part.value)) is not None:
            sentences.append(part.sentence.replace("{option}", name))
    return " ".join(sentences)
