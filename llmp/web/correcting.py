"""Put the user's own statement in the place of one that was read."""

from dataclasses import replace

from llmp.domain.folder import DomainFolder
from llmp.domain.statements import nearest_form, parse_readback
from llmp.errors import InputError
from llmp.language.words import name_words
from llmp.reading.claims import Claim, Finding, Reading


def corrected(reading: Reading, folder: DomainFolder, index: int, position: int, line: str) -> Reading:
    """An empty line removes the claim, and a position past the last adds one.

    The sentence's doubts are settled, except for words that its statements still do not hold.
    """
    if not 0 <= index < len(reading.parts):
        raise InputError("There is no such sentence.")
    passages, strays = parse_readback(line, folder.forms)
    if strays:
        raise InputError(f'"{strays[0][1]}" fits no form. The nearest is "{nearest_form(strays[0][1], folder.forms)}".')
    part = reading.parts[index]
    new = [Claim(each, (part.span,) if part.span else ()) for passage in passages for each in passage.statements]
    claims = (*part.claims[:position], *new, *part.claims[position + 1 :])
    held = {word for claim in claims for word in name_words(str(claim.statement))}
    unread = tuple(each for each in part.unread if not held.issuperset(name_words(reading.words(each.span))))
    if [*map(str, part.statements)] == [part.sentence]:
        part = replace(part, sentence="; ".join(str(claim.statement) for claim in claims) or part.sentence, span=None)
    findings = [each for each in reading.findings if each.index != index]
    if len(findings) < len(reading.findings):
        left = [each for each in unread if each.reason in ("unknown", "inexpressible")]
        findings += [Finding(index, f'Can "{reading.words(each.span)}" be left out?', unread=(each,)) for each in left]
    part = replace(part, claims=claims, unread=unread, by="user")
    return replace(reading, parts=(*reading.parts[:index], part, *reading.parts[index + 1 :]), findings=tuple(findings))
