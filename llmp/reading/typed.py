"""Tasks that are written as statements, wholly or mostly. The model is not needed for those lines."""

from dataclasses import dataclass

from llmp.domain.building import Draft, Question, build
from llmp.domain.folder import DomainFolder
from llmp.domain.statements import Passage, nearest_form, parse_readback
from llmp.language.lexicons import LEXICON


@dataclass(frozen=True)
class Typed:
    """`prose` holds the lines that a model has to read, and `slips` those that were meant as statements."""

    passages: list[Passage]
    prose: list[str]
    slips: tuple[Question, ...]

    def draft(self, folder: DomainFolder) -> Draft:
        return Draft(None, self.slips) if self.slips else build_from(folder, self.passages)


def as_typed(text: str, folder: DomainFolder) -> Typed | None:
    """None for prose. A line of prose can happen to fit a form, so most lines have to."""
    passages, strays = parse_readback(text, folder.forms, most_strays=text.count("\n") // 2 + 1)
    if sum(len(passage.statements) for passage in passages) <= len(strays):
        return None
    # "Sorry, sawing takes 8 min" fits a form, as a list of two tasks.
    lists = [each.names() for passage in passages for each in passage.statements if len(list(each.split())) > 1]
    if any(names[0].casefold() in LEXICON.retractions for names in lists):
        return None
    openings = (template.wordings[0][0] for form in folder.forms for template in form.templates)
    tags = tuple(opening.partition(":")[0] + ":" for opening in openings if ":" in opening)
    slips = tuple(
        Question(f'Line {number}, "{line}", is no statement. Did you mean "{nearest_form(line, folder.forms)}"?')
        for number, line in strays
        if line.startswith(tags)
    )
    return Typed(passages, [] if slips else [line for _, line in strays], slips)


def build_from(folder: DomainFolder, passages: list[Passage]) -> Draft:
    return build(folder, [statement for passage in passages for statement in passage.statements])
