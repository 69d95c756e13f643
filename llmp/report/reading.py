"""Each sentence beside what was understood, with what was not read marked."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from xml.etree.ElementTree import Element

from llmp.language.words import HAN
from llmp.reading.claims import Claim, Part, Reading, Span
from llmp.report.markup import Content, tag
from llmp.results import Result
from llmp.solution import Solution

UNREAD: Mapping[str, str] = {
    "aside": "No bearing on the plan",
    "replaced": "Corrected later",
    "inexpressible": "This domain has no way to say it",
    "unknown": "Not understood",
}


def reading_table(result: Result) -> Element:
    """A task that was typed as statements has no sentences to stand beside them."""
    if all(entry.statements == (entry.sentence,) for entry in result.reading):
        return tag("ul.statements", [tag("li", entry.sentence) for entry in result.reading])
    reading = result.understood if isinstance(result, Solution) else Reading()
    has_parts = len(reading.parts) == len(result.reading)
    rows = []
    for index, entry in enumerate(result.reading):
        sentence: Content = marked(reading, reading.parts[index]) if has_parts else entry.sentence
        if entry.statements:
            understood = tag("td", tag("ul.statements", [tag("li", statement) for statement in entry.statements]))
        else:
            sentence, understood = tag("mark", entry.sentence), tag("td.faint", "Not used")
        rows.append(tag("tr", tag("td", sentence, dir="auto"), understood))
    heading = tag("thead", tag("tr", tag("th", "You wrote"), tag("th", "llmp understood")))
    return tag("table.reading", heading, tag("tbody", rows))


def marked(reading: Reading, part: Part) -> Iterator[Content]:
    """The sentence's words. Those behind a statement carry its positions among the part's claims."""
    if part.span is None:
        yield part.sentence
        return
    used = [_used(reading, claim) for claim in part.claims]
    spans = [*(span for each in used for span in each), *(each.span for each in part.unread)]
    edges = sorted({*part.span, *(edge for span in spans for edge in span if part.span[0] < edge < part.span[1])})
    for piece in pairwise(edges):
        claims = [str(i) for i, each in enumerate(used) if any(_holds(span, piece) for span in each)]
        if reason := next((each.reason for each in part.unread if _holds(each.span, piece)), None):
            yield tag(f"mark.{reason}", reading.words(piece), title=UNREAD[reason])
        else:
            yield (
                tag("span.used", reading.words(piece), data_claims=" ".join(claims)) if claims else reading.words(piece)
            )


def _used(reading: Reading, claim: Claim) -> list[Span]:
    """Where its names and values stand among the words that it came from, or else all of those words."""
    fillers = sorted({words for _, words in claim.statement.filled() if words}, key=len, reverse=True)
    pattern = re.compile(rf"(?<![^\W{HAN}])(?:{'|'.join(map(re.escape, fillers))})(?![^\W{HAN}])", re.IGNORECASE)
    found = [each.span() for span in claim.spans for each in pattern.finditer(reading.text, *span) if each[0]]
    return found or list(claim.spans)


def _holds(outer: Span, inner: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]
