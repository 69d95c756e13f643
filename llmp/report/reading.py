"""Each sentence beside what was understood, with what was not used marked."""

import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from llmp.errors import Issue
from llmp.language.words import HAN
from llmp.report.markup import Content, tag
from llmp.results import Result, SentenceReading


def reading_table(result: Result) -> Element:
    """A task that was typed as statements has no sentences to stand beside them."""
    if all(entry.statements == (entry.sentence,) for entry in result.reading):
        return tag("ul.statements", [tag("li", entry.sentence) for entry in result.reading])
    unused = [issue for issue in result.issues if issue.code == "unused-words"]
    return tag(
        "table.reading",
        tag("thead", tag("tr", tag("th", "You wrote"), tag("th", "llmp understood"))),
        tag("tbody", [_row(entry, unused) for entry in result.reading]),
    )


def _row(entry: SentenceReading, unused: Sequence[Issue]) -> Element:
    if not entry.statements:
        return tag("tr", tag("td", tag("mark", entry.sentence), dir="auto"), tag("td.faint", "Not used"))
    quoted = f', in "{entry.sentence}"'
    lists = [each.message.removesuffix(quoted).partition(": ")[2] for each in unused if each.message.endswith(quoted)]
    words = [word for listed in lists for word in listed.split(", ") if word]
    return tag(
        "tr",
        tag("td", _marked(entry.sentence, words), dir="auto"),
        tag("td", tag("ul.statements", [tag("li", statement) for statement in entry.statements])),
    )


def _marked(sentence: str, words: list[str]) -> Iterator[Content]:
    choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    whole = rf"((?<![^\W{HAN}])(?:{choices})(?![^\W{HAN}]))"
    for index, piece in enumerate(re.split(whole, sentence, flags=re.IGNORECASE) if words else [sentence]):
        yield tag("mark", piece, title="Not used") if index % 2 else piece
