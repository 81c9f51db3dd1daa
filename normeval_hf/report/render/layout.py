"""The sentences and lists that every format shows, as plain text."""

from collections.abc import Iterator
from itertools import chain, pairwise

from msgspec.structs import replace

from normeval_hf.core.errors import counted, joined
from normeval_hf.corpus import reading
from normeval_hf.findings.results import Finding, FindingList, Findings
from normeval_hf.report.data import Details, Summary


def corpus_line(data: Summary) -> str:
    corpus = data.corpus
    facts = [counted(corpus.rows, "row"), counted(corpus.vocabulary, "distinct word")]
    facts += [
        f"{n:,} {key}" for key, n in (("classes", corpus.classes), ("queries", corpus.queries)) if n
    ]
    language = f" ({corpus.language})" if corpus.language else ""
    used = ", ".join(f"{role} = {column}" for role, column in corpus.columns.items())
    return f"{corpus.name}{language}: {', '.join(facts)}." + (f" Columns: {used}." if used else "")


def reading_line(data: Summary) -> str:
    return reading.reading_line(data.corpus.format, data.corpus.first_row)


def decision(data: Summary) -> str:
    advice, baseline = data.recommendation, data.layout.baseline
    if advice.decision == "use":
        return f"Use {advice.normalizer}"
    if advice.decision == "leave":
        return f"Keep {baseline}" if baseline else "Leave the text alone"
    return "Undecided" if data.layout.task else "Undecided: not tested on a task"


def headline(data: Summary) -> str:
    model = data.recommendation.holds_for
    return decision(data) + (f", for {model}" if model else "")


def compression_line(data: Summary) -> str:
    name = data.recommendation.for_compression
    other = name and name != data.recommendation.normalizer
    return f"If a smaller vocabulary is the goal: {name}." if other else ""


def surface_line(findings: Findings) -> str:
    surface = findings.surface
    if surface.only_surface:
        return "It changes nothing but case, punctuation or Unicode spelling."
    if not surface.share or surface.share < 0.005:
        return ""
    return (
        f"On whitespace tokens its CR is {surface.whitespace_cr:.2f}; "
        f"{surface.share:.0%} of that is only case and punctuation."
    )


def sections(details: Details) -> Iterator[tuple[str, dict[str, FindingList], str]]:
    """Each normalizer's name, its lists less what an earlier one showed, and a remark."""
    shown: dict[tuple[object, ...], str] = {}
    for name, findings in details.findings.items():
        lists, earlier = dict[str, FindingList](), []
        for key, listing in findings.lists.items():
            owners = [shown.setdefault((key, *_identity(one)), name) for one in listing.entries]
            own = [one for one, owner in zip(listing.entries, owners, strict=True) if owner == name]
            earlier += [owner for owner in owners if owner != name]
            lists |= {key: replace(listing, entries=own)} if own else {}
        remark = surface_line(findings)
        if earlier:
            remark += (
                f" It shares {counted(len(earlier), 'finding')} with "
                f"{joined(dict.fromkeys(earlier))}, above."
            )
        recipe = details.normalizers.get(name)
        if getattr(recipe, "steps", True):  # the unchanged text did nothing
            yield name, lists, remark.strip()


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
        sides.append([(text[a:b], at % 2 == 1) for at, (a, b) in enumerate(pairwise(cuts))])
    return sides
