"""Check plain data against dataclasses with pydantic's core alone. The rest of pydantic is slow to import."""

from collections.abc import Callable
from dataclasses import MISSING, fields, is_dataclass
from functools import partial
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic_core import core_schema

_PLAIN = {str: core_schema.str_schema(), int: core_schema.int_schema(), bool: core_schema.bool_schema()}


def schema_of(annotation: Any) -> Any:
    """In `Annotated`, each note is a function from a schema to a stricter or a more lenient one."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        schema = schema_of(parts[0])
        for note in parts[1:]:
            schema = note(schema)
        return schema
    if origin in (Union, UnionType):
        # TOML has no null, so None is only ever a default.
        return core_schema.union_schema([schema_of(each) for each in parts if each is not NoneType])
    if origin is Literal:
        return core_schema.literal_schema(list(parts))
    if origin is list:
        return core_schema.list_schema(schema_of(parts[0]))
    if origin is dict:
        return core_schema.dict_schema(*map(schema_of, parts))
    return _record(annotation) if is_dataclass(annotation) else _PLAIN[annotation]


def not_empty(schema: Any) -> Any:
    return schema | {"min_length": 1}


def one_or_more(schema: Any) -> Any:
    """A string counts as a list of one."""
    return core_schema.no_info_before_validator_function(lambda said: [said] if isinstance(said, str) else said, schema)


def checked_by(check: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """`check` returns the value, or raises ValueError."""
    return partial(core_schema.no_info_after_validator_function, check)


def _record(kind: Any) -> Any:
    keys = {
        each.name: core_schema.typed_dict_field(
            schema_of(each.type), required=each.default is MISSING and each.default_factory is MISSING
        )
        for each in fields(kind)
    }
    return checked_by(lambda given: kind(**given))(core_schema.typed_dict_schema(keys, extra_behavior="forbid"))
