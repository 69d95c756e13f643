"""The JSON in which a model calls tools and outlines work, and how it is asked for."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Optional, TypeVar, Union

from pydantic import BaseModel, ConfigDict, Field, create_model

from llmp.llm.profile import profile_of
from llmp.llm.protocol import Message, Model
from llmp.llm.structured import ask_json
from llmp.workflow.catalogue import Argument, Offer, defaults_of

Shape = TypeVar("Shape", bound=BaseModel)


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


@dataclass(frozen=True)
class Call:
    """A result, with the arguments that differ from their defaults."""

    name: str
    args: Mapping[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        listed = ", ".join(f"{name}={json.dumps(self.args[name], ensure_ascii=False)}" for name in sorted(self.args))
        return f"{self.name}({listed})" if listed else self.name


def call_type(offers: Mapping[str, Offer], with_purpose: bool = False, must_choose: bool = False) -> Any:
    """`{"tool": NAME, "args": {...}}` for these tools and no others. Null stands for a value that is not known.

    The options keep a small model from passing over a part of a request. `with_purpose` puts a quotation first, under
    "for". With `must_choose`, an argument whose default is one of its listed words has to be given too.
    """
    options: list[Any] = []
    purpose: dict[str, Any] = {"purpose": (str, Field(alias="for"))} if with_purpose else {}
    for number, offer in enumerate(offers.values()):
        defaults = defaults_of(offer.arguments) if must_choose else {}
        due = {
            name
            for name, each in offer.arguments.items()
            if each.is_required or (each.is_choice and isinstance(defaults.get(name), str))
        }
        # A parameter may have a name that pydantic keeps for itself, so the fields go by aliases.
        fields: dict[str, Any] = {
            f"field{index}": (Optional[each.annotation], Field(... if name in due else None, alias=name))  # noqa: UP045
            for index, (name, each) in enumerate(offer.arguments.items())
        }
        args = create_model(f"Args{number}", __base__=Strict, **fields)
        shape: dict[str, Any] = {
            "tool": (Literal[offer.name], ...),
            "args": (args, ... if due else Field(default_factory=args)),
        }
        options.append(create_model(f"Call{number}", __base__=Strict, **purpose, **shape))
    return options[0] if len(options) == 1 else Annotated[Union[tuple(options)], Field(discriminator="tool")]  # noqa: UP007


def read_call(reply: Any, offers: Mapping[str, Offer]) -> Call:
    given = reply.args.model_dump(mode="json", by_alias=True, exclude_none=True)
    defaults = defaults_of(offers[reply.tool].arguments)
    return Call(reply.tool, {name: value for name, value in given.items() if value != defaults.get(name)})


def lacking(call: Call, arguments: Mapping[str, Argument]) -> list[str]:
    return [name for name, each in arguments.items() if each.is_required and name not in call.args]


def ask(model: Model, messages: Sequence[Message], fixed: int, shape: type[Shape], max_tokens: int) -> Shape:
    """`max_tokens` is for a small model under a grammar. Any other may spend more, on layout and reasoning."""
    is_roomy = profile_of(model).strong or not model.takes_grammar
    return ask_json(model, messages, shape, max_tokens=max_tokens * (4 if is_roomy else 1), fixed=fixed)


def as_message(reply: BaseModel) -> Message:
    return Message("assistant", as_json(reply.model_dump(mode="json", by_alias=True, exclude_unset=True)))


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
