"""Where two normalizers group the vocabulary differently."""

from collections import defaultdict
from dataclasses import dataclass

from normeval_hf.core.errors import counted
from normeval_hf.core.escaping import plain

WordTable = list[tuple[str, str, int]]
_GROUPS_SHOWN = 20
_WORDS_SHOWN = 4  # of each part


@dataclass(frozen=True)
class Regrouped:
    form: str  # under the normalizer that merges
    parts: dict[str, list[str]]  # the same words by their form under the other
    uses: int  # of the words outside the largest part


@dataclass(frozen=True, repr=False)
class Diff:
    a: str
    b: str
    merged_by_a: list[Regrouped]  # and split by b, the most used first
    merged_by_b: list[Regrouped]
    changed: int  # words whose two forms differ

    def __repr__(self) -> str:
        lines = [
            f"{self.a} and {self.b} give different forms to {counted(self.changed, 'word')}.",
            *_section(self.merged_by_a, merging=self.a, splitting=self.b),
            *_section(self.merged_by_b, merging=self.b, splitting=self.a),
        ]
        return "\n".join(map(plain, lines))


def _section(groups: list[Regrouped], merging: str, splitting: str) -> list[str]:
    lines = ["", f"{counted(len(groups), 'group')} merged by {merging} and split by {splitting}:"]
    for group in groups[:_GROUPS_SHOWN]:
        parts = (", ".join(words[:_WORDS_SHOWN]) for words in group.parts.values())
        lines.append(f"  {group.form}: {' | '.join(parts)}")
    if len(groups) > _GROUPS_SHOWN:
        lines.append(f"  … and {len(groups) - _GROUPS_SHOWN:,} more")
    return lines


def diff(a: str, table_a: WordTable, b: str, table_b: WordTable) -> Diff:
    changed = sum(row_a != row_b for row_a, row_b in zip(table_a, table_b, strict=True))
    return Diff(a, b, _regrouped(table_a, table_b), _regrouped(table_b, table_a), changed)


def _regrouped(merging: WordTable, splitting: WordTable) -> list[Regrouped]:
    other_form = {word: form for word, form, _ in splitting}
    counts = {word: count for word, _, count in merging}
    groups: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for word, form, _ in sorted(merging, key=lambda row: -row[2]):
        if form:  # erased words are not a group
            groups[form][other_form[word]].append(word)
    found = []
    for form, parts in groups.items():
        if len(parts) > 1:
            uses = [sum(counts[word] for word in words) for words in parts.values()]
            found.append(Regrouped(form, dict(parts), sum(uses) - max(uses)))
    return sorted(found, key=lambda group: (-group.uses, group.form))
