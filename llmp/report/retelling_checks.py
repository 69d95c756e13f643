"""Check a line of a retelling against its steps: the names, the kinds of verb, and the directions."""

import itertools
import re
from collections.abc import Sequence

from llmp.domain.scene import Scene
from llmp.language.words import HAN, mentioned, mentions
from llmp.pddl.model import PlanStep

# Names are masked before these are looked for, so "_" stands for one.
_BETWEEN = r"(?: (?:the|it|them|_))*"
_VERBS = {
    "put": rf"\b(?:puts?|sets?|places?|drops?|stacks?|unloads?|leaves?|takes?{_BETWEEN} out of)\b|[放卸搁叠摆]",
    "take": (
        r"\b(?:picks?|grabs?|gets?|lifts?|collects?|loads?|unstacks?|removes?"
        rf"|takes?(?!{_BETWEEN}(?: from{_BETWEEN})? to\b))\b"
        r"|[拿取](?![到去着])|[捡抓拾装提搬](?=[起上入载货到进_])"
    ),
    "move": (
        r"\b(?:moves?|go|goes|drives?|fly|flies|heads?|travels?|returns?|walks?|carry|carries|brings?|takes?)\b"
        r"|移|[走开飞驶回来送运带搬拿](?=[到往回去向着至])|前往|驾驶|(?<![下上进出])去|从_[到至]"
    ),
    "deny": r"\b(?:not|never|don't|under|below|beneath)\b|[不别勿]|下[面方]|底下",
}
_VERB = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _VERBS.items()), re.IGNORECASE)
_CLAUSE = re.compile(r"[,;.，；。]|\b(?:and|then)\b|然后|接着|再|并", re.IGNORECASE)
_FROM = re.compile(r"(?:\b(?:from|off|out of)(?: the)? |[从自]|离开)\Z", re.IGNORECASE)
_TO = re.compile(r"(?:\b(?:to|onto|into)(?: the)? |[到往至去向])\Z", re.IGNORECASE)


class UnfaithfulError(Exception):
    """The retelling does not match the steps. The message says how."""


def check_names(line: str, steps: Sequence[PlanStep], scene: Scene, everywhere: set[str]) -> None:
    """An actor in every step may go unnamed, and so may the place where the phase starts."""
    labels = {scene.label(name): name for name in scene.problem.objects}
    told = [labels[label] for label in mentions(line, labels)]
    if invented := set(told) - {name for step in steps for name in step.args}:
        raise UnfaithfulError(f"it brings in {scene.label(min(invented))} where the steps do not")
    for position, step in enumerate(steps):
        text = scene.say_step(step).text
        shown = [labels[label] for label in mentioned(text, labels)]
        pairs = [
            (first, second)
            for first, second in itertools.combinations(shown, 2)
            if scene.problem.objects[first] == scene.problem.objects[second]
        ]
        optional = everywhere | {first for first, _ in pairs if position == 0}
        if set(shown) - set(told) - optional:
            raise UnfaithfulError(f'it leaves out "{text}"')
        for first, second in pairs:
            if first in told and second in told and second not in told[told.index(first) :]:
                raise UnfaithfulError(f'it turns "{text}" around')


def can_check_verbs(line: str, steps: Sequence[PlanStep], scene: Scene) -> bool:
    """Only Chinese is checked as it stands, and only where each step has a kind of verb that is known here."""
    is_chinese = re.search(f"[{HAN}]", masked := _masked(line, scene)[0]) and not re.search("[\u3040-\u30ff]", masked)
    return bool(is_chinese) and all(_VERB.match(scene.say_step(step).text) for step in steps)


def check_verbs(line: str, steps: Sequence[PlanStep], scene: Scene) -> None:
    """Each step's kind of verb must come in its turn, about the same thing, with no other kind and no way reversed."""
    texts = [scene.say_step(step).text for step in steps]
    told, wanted = _deeds(line, scene), [_deeds(text, scene)[:1] for text in texts]
    allowed = {kind for text in texts for kind, _ in _deeds(text, scene)}
    if all(wanted) and (strange := next((kind for kind, _ in told if kind not in allowed), None)):
        raise UnfaithfulError(f'it has a word of the kind "{strange}", which the steps do not')
    types, position = {scene.label(name): kinds for name, kinds in scene.problem.objects.items()}, 0
    for text, deed in zip(texts, wanted, strict=True):
        if not deed:
            if text.split()[0].casefold().removesuffix("e") not in line.casefold():
                raise UnfaithfulError(f'it does not have the verb of "{text}"')
            continue
        kind, things = deed[0][0], deed[0][1][:1]

        def fits(index: int, kind: str = kind, things: Sequence[str] = things) -> bool:
            rivals = [name for name in told[index][1] if things and types[name] == types[things[0]]]
            return told[index][0] == kind and (not rivals or things[0] in rivals)

        # One verb may serve several steps in a row, as in "pick up the mug and the plate".
        if (found := next(filter(fits, range(position, len(told))), None)) is None:
            raise UnfaithfulError(f'it does not have the verb of "{text}" in its turn')
        position = found
    for marker, kind in ((_FROM, "take"), (_TO, "put")):
        fitting = {name for text in texts for name in _marked(text, marker, scene)}
        fitting |= {name for deed in wanted for each, names in deed if each == kind for name in names}
        if wrong := set(_marked(line, marker, scene)) - fitting:
            raise UnfaithfulError(f"it has the direction wrong at {min(wrong)}")


def _deeds(text: str, scene: Scene) -> list[tuple[str, list[str]]]:
    """Each verb's kind, with the names in its clause and in any after it that have no verb."""
    masked, names = _masked(text, scene)
    deeds: list[tuple[str, list[str]]] = []
    for clause in _CLAUSE.split(masked):
        own, names = names[: clause.count("_")], names[clause.count("_") :]
        if kinds := [str(verb.lastgroup) for verb in _VERB.finditer(clause)]:
            deeds += [(kind, own) for kind in kinds]
        elif deeds:
            deeds[-1] = deeds[-1][0], [*deeds[-1][1], *own]
    return deeds


def _marked(text: str, marker: re.Pattern[str], scene: Scene) -> list[str]:
    masked, names = _masked(text, scene)
    return [name for name, before in zip(names, masked.split("_"), strict=False) if marker.search(before)]


def _masked(text: str, scene: Scene) -> tuple[str, list[str]]:
    """The text with "_" for each name, and those names."""
    labels = mentioned(text, map(scene.label, scene.problem.objects))
    by_spelling = {label.casefold(): label for label in labels}
    choices = "|".join(map(re.escape, sorted(labels, key=len, reverse=True))) or "(?!)"
    pieces = re.split(rf"(?i)(?<![a-z\d])({choices})(?![a-z\d])", text)
    masked = "_".join(piece.replace("_", " ") for piece in pieces[::2])
    return masked, [by_spelling[piece.casefold()] for piece in pieces[1::2] if piece.casefold() in by_spelling]
