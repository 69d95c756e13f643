"""Extra work on sentences that are in doubt although no rule objects: reasoning, a vote, and a critic."""

import re
from collections import Counter
from collections.abc import Sequence

from llmp.domain.forms import Statement
from llmp.domain.statements import Passage
from llmp.llm.protocol import Message, Model, Request
from llmp.prompts import prompt
from llmp.reading.grammar import choice_grammar
from llmp.reading.guards import claims_of
from llmp.reading.mending import Mender
from llmp.reading.route import Manner

_MOST_SENTENCES = 3
_SAMPLES = 2
_CRITIC_ROUNDS = 2
_MOST_CRITICISED = 30
_FINDINGS = {
    "missing": "(A fact of this sentence was missed.)",
    "invented": "(State only what this sentence says.)",
    "goal": "(Is this how things stand now, or what is wanted?)",
}


def think(mender: Mender) -> None:
    """Has the model put a doubtful sentence in plain words before it writes the statements."""
    for index in _doubtful(mender):
        if mender.may_spend():
            _adopt_unless_worse(mender, index, mender.route.again(index, Manner(thinks=True)))


def vote(mender: Mender) -> None:
    """Samples more readings of a doubtful sentence. The majority's stays, and without one the user is asked."""
    route = mender.route
    for index in _doubtful(mender):
        if not mender.may_spend():
            return
        passage = route.passages[index]
        readings = [passage.statements]
        for seed in range(1, _SAMPLES + 1):
            if (reading := route.again(index, Manner(seed=seed))) is not None:
                readings.append(reading)
            winner, votes = Counter(map(claims_of, readings)).most_common(1)[0]
            if votes > 1:
                _adopt_unless_worse(mender, index, next(each for each in readings if claims_of(each) == winner))
                break
        else:
            options = " or ".join(f'"{"; ".join(map(str, each)) or "nothing"}"' for each in readings[:2])
            route.doubts.append(f'Does "{passage.sentence}" mean {options}?')


def criticise(mender: Mender, model: Model) -> None:
    """A critic compares the read-back with the text. It looks a second time only if the first changed something."""
    route = mender.route
    for _ in range(_CRITIC_ROUNDS):
        before = route.passages
        indices = sorted(list(dict.fromkeys([*route.doubtful(), *route.read_by_model]))[:_MOST_CRITICISED])
        if not indices or not mender.may_spend():
            return
        for number, finding in sorted(_findings(model, [before[index] for index in indices]).items(), reverse=True):
            index = indices[number - 1]
            _adopt_unless_worse(mender, index, route.again(index, Manner(note=_FINDINGS[finding])))
        if route.passages is before:
            return


def _findings(model: Model, passages: Sequence[Passage]) -> dict[int, str]:
    listed = "\n".join(
        f"{number}. {each.sentence}\n   Notes: {'; '.join(map(str, each.statements)) or 'none'}"
        for number, each in enumerate(passages, 1)
    )
    lines = choice_grammar(f"{n}: {finding}" for n in range(1, len(passages) + 1) for finding in _FINDINGS)
    reply = model.complete(
        Request(
            messages=(Message("system", prompt("critic")), Message("user", listed)),
            # Room for a reasoning model to think; under the grammar the reply is short.
            max_tokens=30 if model.takes_grammar else 2000,
            grammar=lines.replace("root", 'root ::= "ok" | line ("\\n" line){0,1}\nline', 1),
            fixed_messages=1,
        )
    )
    found = re.findall(rf"(\d+): ?({'|'.join(_FINDINGS)})", reply.text.casefold())
    return {int(number): finding for number, finding in found if 1 <= int(number) <= len(passages)}


def _doubtful(mender: Mender) -> list[int]:
    """The last first, as the engine then keeps its work on the text before each."""
    return sorted(mender.route.doubtful()[:_MOST_SENTENCES], reverse=True)


def _adopt_unless_worse(mender: Mender, index: int, statements: list[Statement] | None) -> None:
    before = mender.route.passages
    trial = mender.trial(before, index, statements)
    if trial and mender.faults(trial) <= mender.faults(before):
        mender.route.passages = trial
