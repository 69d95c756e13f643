"""A reading together with what the domain's rules make of it."""

from dataclasses import dataclass, replace

from llmp.domain.building import Draft, Question, build
from llmp.domain.folder import DomainFolder
from llmp.reading.claims import Part, Reading
from llmp.reading.options import Given, nothing_given
from llmp.results import UnreadWords


@dataclass(frozen=True)
class Understanding:
    """`given` are the parts from files, which come before the reading's own. `left_out` is what else files hold."""

    folder: DomainFolder
    reading: Reading
    draft: Draft
    given: tuple[Part, ...] = ()
    left_out: tuple[UnreadWords, ...] = ()

    @property
    def doubts(self) -> list[str]:
        """What has to be confirmed before the draft's problem counts as the task."""
        return list(dict.fromkeys(each.question for each in self.reading.findings if not each.blocks))

    @property
    def whole(self) -> Reading:
        findings = tuple(replace(each, index=each.index + len(self.given)) for each in self.reading.findings)
        return Reading(self.reading.text, (*self.given, *self.reading.parts), findings)


def understand(folder: DomainFolder, reading: Reading, given: Given = nothing_given) -> Understanding:
    parts = tuple(map(Part.of, given(folder, reading.statements)))
    draft = build(folder, [*(each for part in parts for each in part.statements), *reading.statements])
    if blocking := dict.fromkeys(Question(each.question) for each in reading.findings if each.blocks):
        draft = Draft(None, (*blocking, *draft.questions), draft.assumptions)
    return Understanding(folder, reading, draft, parts)
