"""The sentences and lists that every format shows, as plain text."""

from collections.abc import Iterator
from itertools import chain, cycle, pairwise

from msgspec.structs import replace

from normeval_hf.core.errors import counted, joined
from normeval_hf.corpus import reading
from normeval_hf.findings.results import Finding, FindingList
from normeval_hf.normalizers.recipe import Recipe
from normeval_hf.report.data import Details, Summary

_WORST_FIRST = (
    "negation",
    "protected",
    "broken",
    "split_or_glued",
    "suspicious",
    "lost",
    "costly",
    "dearer",
    "erased",
)


def corpus_line(data: Summary) -> str:
    corpus = data.corpus
    facts = [counted(corpus.rows, "row"), counted(corpus.vocabulary, "distinct word")]
    if corpus.classes:
        facts.append(counted(corpus.classes, "class"))
    if corpus.labels:
        facts.append(f"{counted(corpus.labels, 'label')} (multi-label)")
    if corpus.task == "numbers":
        facts.append("numbers as labels")
    if corpus.queries:
        facts.append(counted(corpus.queries, "query"))
    language = f" ({corpus.language})" if corpus.language else ""
    used = ", ".join(f"{role} = {column}" for role, column in corpus.columns.items())
    return f"{corpus.name}{language}: {', '.join(facts)}." + (f" Columns: {used}." if used else "")


def reading_line(data: Summary) -> str:
    return reading.reading_line(data.corpus.format, data.corpus.first_row)


def decision(data: Summary) -> str:
    advice, baseline = data.recommendation, data.layout.baseline
    if advice.decision == "undecided":
        return "Undecided" if data.layout.task else "Undecided: not tested on a task"
    if advice.decision == "use":
        words = f"Use {advice.normalizer}"
    else:
        words = f"Keep {baseline}" if baseline else "Leave the text alone"
    return f"{words} (likely)" if advice.certainty == "likely" else words


def headline(data: Summary) -> str:
    model = data.recommendation.holds_for
    return decision(data) + (f", for {model}" if model else "")


def action(data: Summary) -> str:
    return data.recommendation.action or f"{decision(data)}."


def explanation(data: Summary) -> str:
    """What follows the action."""
    advice = data.recommendation
    sentences = [advice.reason.removeprefix(advice.action).strip()]
    if advice.holds_for and advice.decision != "undecided":
        sentences.append(f"This holds for {advice.holds_for}; test any other model on its own.")
    return " ".join(sentences)


def compression_line(data: Summary) -> str:
    name = data.recommendation.for_compression
    other = name and name != data.recommendation.normalizer
    return f"If a smaller vocabulary is the goal: {name}." if other else ""


def sections(details: Details) -> Iterator[tuple[str, dict[str, FindingList], str]]:
    """Each normalizer's name, its lists less what an earlier one showed, and a remark."""
    first_shown_under: dict[tuple[object, ...], str] = {}
    for name, findings in details.findings.items():
        lists: dict[str, FindingList] = {}
        shared_with: list[str] = []  # a name for each finding
        for key, listing in findings.lists.items():
            new_entries = []
            for entry in listing.entries:
                first = first_shown_under.setdefault((key, *_identity(entry)), name)
                if first == name:
                    new_entries.append(entry)
                else:
                    shared_with.append(first)
            if new_entries:
                lists[key] = replace(listing, entries=new_entries)

        remarks = []
        if findings.surface.only_surface:
            remarks.append("It changes nothing but case, punctuation or Unicode spelling.")
        if shared_with:
            others = joined(dict.fromkeys(shared_with))
            remarks.append(
                f"It shares {counted(len(shared_with), 'finding')} with {others}, above."
            )
        recipe = details.normalizers.get(name)
        is_unchanged_text = isinstance(recipe, Recipe) and not recipe.steps
        if not is_unchanged_text:
            yield name, lists, " ".join(remarks)


def _identity(entry: Finding) -> tuple[object, ...]:
    if entry.form is None:
        return *entry.words, entry.note, entry.example.normalized
    return *entry.words, entry.form


def change(entry: Finding) -> str:
    words = ", ".join(entry.words)
    return words if entry.form is None else f"{words} → {entry.form or '(erased)'}"


def both_marked(entry: Finding) -> list[list[tuple[str, bool]]]:
    """Each side of the example in pieces, with True for the marked ones."""
    example, sides = entry.example, []
    for text, spans in zip((example.original, example.normalized), example.marks, strict=True):
        cuts = [0, *chain.from_iterable(spans), len(text)]
        pieces = [text[start:stop] for start, stop in pairwise(cuts)]
        sides.append(list(zip(pieces, cycle([False, True]))))
    return sides


def worst_damage(data: Summary, details: Details) -> Iterator[str]:
    """A line for each tool that has a finding of harm."""
    for name, findings in details.findings.items():
        listings = [findings.lists[key] for key in _WORST_FIRST if key in findings.lists]
        worst = next((listing for listing in listings if listing.entries), None)
        if worst and not data.results[name].control:
            entry = worst.entries[0]
            yield f"{name}: {worst.title.lower()}, such as {change(entry) or entry.note}"
