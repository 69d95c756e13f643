"""The model's reading of a request: the results to get, and the steps that need thought."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field, create_model

from llmp.llm.profile import profile_of
from llmp.llm.protocol import Message, Model
from llmp.llm.structured import sent_back
from llmp.prompts import prompt
from llmp.workflow.catalogue import Offer
from llmp.workflow.prompting import opening
from llmp.workflow.provenance import without_inventions
from llmp.workflow.replies import Call, Strict, as_message, ask, call_type, lacking, read_call

MOST_CALLS, MOST_THOUGHTS = 24, 6
_MOST_TOKENS = 600
_NO_TOOL = "none"


@dataclass(frozen=True)
class Thought:
    name: str
    goal: str
    tools: tuple[str, ...]
    depends_on: tuple[str, ...]
    done_when: str


@dataclass(frozen=True)
class Outline:
    """`later` are calls whose arguments the first results are to give. `cannot` quotes what no tool can do."""

    get: tuple[Call, ...] = ()
    steps: tuple[Thought, ...] = ()
    later: tuple[Call, ...] = ()
    cannot: tuple[str, ...] = ()


class Outliner:
    """One conversation, in which an outline with faults can be sent back."""

    def __init__(self, model: Model, offers: Mapping[str, Offer], request: str) -> None:
        self._request = request
        self._model, self._offers = model, {_NO_TOOL: Offer(_NO_TOOL, "", {}), **offers}
        self._shape, self._tools = _shape(self._offers, list(offers), not profile_of(model).strong), offers.keys()
        self._messages = opening("outlining", tools="\n".join(map(str, offers.values())))
        self._fixed = len(self._messages)
        self._reply: str | None = None

    def ask(self, text: str) -> Outline:
        """First the request, and then any complaint about the last outline."""
        if self._reply is None:
            self._messages.append(Message("user", text))
        else:
            self._messages = list(sent_back(self._model, self._messages, self._reply, text))
        reply = ask(self._model, self._messages, self._fixed, self._shape, _MOST_TOKENS)
        self._reply = as_message(reply).text
        asked = [each for each in reply.get if each.tool in self._tools]
        calls = _calls(asked, self._offers, self._model, self._request)
        waiting = [call for call in calls if lacking(call, self._offers[call.name].arguments)]
        # With no result to take an argument from, it is a question for the user.
        later = waiting if len(waiting) < len(calls) or reply.steps else []
        return Outline(
            get=tuple(call for call in calls if call not in later),
            steps=tuple(self._thought(step, [each.name for each in reply.steps]) for step in reply.steps),
            later=tuple(later),
            cannot=tuple(dict.fromkeys(_one_line(each.purpose) for each in reply.get if each.tool not in self._tools)),
        )

    def _thought(self, step: Any, names: Sequence[str]) -> Thought:
        """A model likes to name a step after its tool, which is not worth another call to mend."""

        def distinct(name: str) -> str:
            return _one_line(f"{name}_step" if name in self._tools else name)

        needs = [distinct(name) if name in names and name != step.name else name for name in step.depends_on]
        goal, done_when = _one_line(step.goal), _one_line(step.done_when)
        return Thought(distinct(step.name), goal, tuple(dict.fromkeys(step.tools)), tuple(needs), done_when)


def ask_for_more(model: Model, offers: Mapping[str, Offer], request: str, results: str) -> tuple[Call, ...]:
    """The model has now seen what tools returned, so the offers must be those that were settled before."""
    shape: Any = create_model("More", __base__=Strict, get=_list_of(call_type(offers), MOST_CALLS, ...))
    text = f"Request: {request}\n\nResults:\n{results}\n\nTools:\n" + "\n".join(map(str, offers.values()))
    messages = [Message("system", prompt("extending")), Message("user", text)]
    return _calls(ask(model, messages, 1, shape, _MOST_TOKENS).get, offers, model, f"{request}\n{results}")


def _calls(replies: Sequence[Any], offers: Mapping[str, Offer], model: Model, text: str) -> tuple[Call, ...]:
    calls = [read_call(each, offers) for each in replies]
    if not profile_of(model).strong:
        calls = [without_inventions(call, offers[call.name], text) for call in calls]
    return tuple({str(call): call for call in calls}.values())


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _list_of(item: Any, most: int, default: Any) -> Any:
    return Annotated[list[item], Field(max_length=most)], default


def _shape(offers: Mapping[str, Offer], tools: Sequence[str], is_small: bool) -> Any:
    words = Annotated[str, Field(pattern=r"\S")], ...
    fields: dict[str, Any] = {
        "name": words,
        "goal": words,
        "tools": _list_of(Literal[tuple(tools)], len(tools), ...),
        "depends_on": _list_of(str, MOST_CALLS, ...),
        "done_when": words,
    }
    get = _list_of(call_type(offers, with_purpose=True, must_choose=is_small), MOST_CALLS, ...)
    steps = _list_of(create_model("Step", __base__=Strict, **fields), MOST_THOUGHTS, [])
    return create_model("Outline", __base__=Strict, get=get, steps=steps)
