"""A step that thinks: reason, call a tool, observe, until the answer passes or the turns run out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import create_model

from llmp.errors import LlmpError
from llmp.llm.protocol import Message, Model
from llmp.prompts import prompt
from llmp.workflow.catalogue import Offer
from llmp.workflow.prompting import Finding, opening, show
from llmp.workflow.replies import Call, Strict, as_json, as_message, ask, call_type, lacking, read_call

MOST_TURNS = 8
_MOST_REPEATS = 2
_TURN_TOKENS, _VERDICT_TOKENS = 350, 100


class StepError(LlmpError):
    """A tool failed, or the step did."""


class _Finish(Strict):
    answer: str


class _Verdict(Strict):
    met: bool
    reason: str = ""


@dataclass
class Loop:
    """The model can name only the `offers`, whatever an output tells it. `use` makes a call, or raises StepError."""

    model: Model
    offers: Mapping[str, Offer]
    use: Callable[[Call], Any]
    seen: dict[str, tuple[Call, Any]] = field(default_factory=dict)
    cut: list[str] = field(default_factory=list)

    def run(self, task: str, objection: Callable[[str], str | None]) -> str:
        """`objection` says what is wrong with an answer, if anything is."""
        action = call_type(self.offers) | _Finish if self.offers else _Finish
        messages = opening("thinking", tools="\n".join(map(str, self.offers.values())) or "(none)")
        # The tools differ from step to step, so the fixed part ends before them.
        fixed, fault, rejected, repeats = len(messages) - 2, "it never came to an answer", set(), 0
        # A server may drop early messages from a full context, and the goal with them.
        goal = "" if self.model.takes_grammar else "\n" + task.partition("\nKnown:")[0]
        for number in range(1, MOST_TURNS + 1):
            # A small model that has all it needs may go on calling for ever.
            must_answer = number == MOST_TURNS or repeats >= _MOST_REPEATS
            task += goal if number > 1 else ""
            messages.append(Message("user", f"{task}\nNo calls are left. Answer now." if must_answer else task))
            choice = _Finish if must_answer else action
            shape: Any = create_model("Turn", __base__=Strict, thought=(str, ...), next=(choice, ...))
            turn = ask(self.model, messages, fixed, shape, _TURN_TOKENS)
            messages.append(as_message(turn))
            if not isinstance(turn.next, _Finish):
                call = read_call(turn.next, self.offers)
                repeats = repeats + 1 if str(call) in self.seen else 0
                task = self._observe(call)
            elif (answer := turn.next.answer.strip()) in rejected:
                break
            elif (complaint := objection(answer) if answer else "it is empty") is None:
                return answer
            else:
                rejected.add(answer)
                fault, task = f"its answer did not pass: {complaint}", f"That answer will not do: {complaint}"
        raise StepError(fault)

    def _observe(self, call: Call) -> str:
        if names := lacking(call, self.offers[call.name].arguments):
            return f"Error: {call.name} needs {' and '.join(names)}."
        if str(call) in self.seen:
            return f"You have the result of {call} already. Do something else, or answer."
        try:
            output = self.use(call)
        except StepError as error:
            return f"Error: {as_json(str(error)[:300])}"
        self.seen[str(call)] = call, output
        text, cut = show([Finding(str(call), output)], self.model, among=3)
        self.cut += cut
        return f"Result of {text}"


def briefing(goal: str, done_when: str, inputs: Sequence[Finding], model: Model) -> tuple[str, list[str]]:
    """All that a step is told, and the inputs that were cut short."""
    known, cut = show(inputs, model, among=2)
    return "\n".join([f"Goal: {goal}", f"Done when: {done_when}", *(["Known:", known] if inputs else [])]), cut


def judge(model: Model, goal: str, done_when: str, answer: str) -> str | None:
    """Why the answer does not meet `done_when`, if it does not."""
    text = f"Goal: {goal}\nAnswer: {as_json(answer)}\nCondition: {done_when}"
    verdict = ask(model, [Message("system", prompt("judging")), Message("user", text)], 1, _Verdict, _VERDICT_TOKENS)
    return None if verdict.met else f'it does not meet "{done_when}". {verdict.reason}'.strip()
