"""The built-in stop words: a file of function words for each language.

The lists are model-written, from each language's grammar. They have determiners, pronouns,
adpositions, conjunctions, auxiliaries and a few particles. They have no negator, and no word that
is mainly a noun, an adjective or a full verb. They also leave out opposites such as "up" and "down"
or "before" and "after", without which two opposite sentences would become the same.
"""

from importlib.resources import files

from normeval_hf.core.errors import InputError

_FOLDER = files("normeval_hf.languages") / "function_words"


def listed_languages() -> list[str]:
    return sorted(file.name.removesuffix(".txt") for file in _FOLDER.iterdir())


def stop_words(code: str | None) -> list[str]:
    offered = listed_languages()
    if code not in offered:
        problem = "needs a language" if code is None else f"has no list for the language {code!r}"
        raise InputError(
            f"stopwords {problem}. It has lists for: {', '.join(offered)}. "
            "To use your own list, write stopwords:PATH."
        )
    lines = (_FOLDER / f"{code}.txt").read_text("utf-8").splitlines()
    return sorted({word for line in lines if not line.startswith("#") for word in line.split()})
