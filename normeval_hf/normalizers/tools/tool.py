"""What a built-in tool declares. Its adapter loads it once in a process, so that steps pickle."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from importlib.util import find_spec

from normeval_hf.core.errors import InputError, cause
from normeval_hf.core.messages import Remedy
from normeval_hf.core.options import Options
from normeval_hf.normalizers.steps import Step


@dataclass(frozen=True)
class Tool:
    name: str
    summary: str
    languages: Callable[[], Sequence[str]]
    build: Callable[[Options], Step]
    modules: tuple[str, ...] = ()  # what it imports that this package does not depend on
    install: str = ""
    has_data: Callable[[], bool] = lambda: True

    def installed(self) -> bool:
        return all(find_spec(module) for module in self.modules) and self.has_data()

    def step(self, options: Options) -> Step:
        name = self.name
        language = options.language
        offered = self.languages()
        if language is None and len(offered) > 1:
            raise InputError(
                f"{name} needs the language, which is never guessed.",
                Remedy("Give it, as with {option}.", "language", "en"),
            )
        if language is not None and language not in offered:
            raise InputError(f"{name} has no language {language!r}. It has: {', '.join(offered)}.")
        if not self.installed():
            raise InputError(f"{name} is not installed. Run: {self.install}")
        try:
            return self.build(options)
        except (ImportError, OSError) as error:
            raise InputError(
                f"{name} does not load ({cause(error)}). Run: {self.install}"
            ) from error


def versions(*packages: str) -> str:
    return "+".join(f"{package}-{version(package)}" for package in packages)
