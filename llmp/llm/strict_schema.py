"""Loosens a JSON schema to the subset that servers' strict modes accept. Replies are checked against the full one."""

from typing import Any

_MOST_ENUM_VALUES = 1000
# One long enum may hold no more than 15,000 characters.
_MOST_ENUM_CHARACTERS = 15_000


class _InexpressibleError(Exception):
    pass


def strict_schema(schema: dict[str, Any]) -> dict[str, Any] | None:
    """None if strict mode would forbid valid replies, as with an object whose keys are free."""
    enum_holders: list[dict[str, Any]] = []
    try:
        root = schema["$defs"][schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
        strict = _loosen(root, enum_holders)
        if "$defs" in schema:
            strict["$defs"] = {name: _loosen(part, enum_holders) for name, part in schema["$defs"].items()}
    except _InexpressibleError:
        return None
    room = _MOST_ENUM_VALUES
    for holder in sorted(enum_holders, key=lambda holder: len(holder["enum"])):
        room -= len(holder["enum"])
        if room < 0 or len(str(holder["enum"])) > _MOST_ENUM_CHARACTERS:
            del holder["enum"]
    return strict if strict.get("type") == "object" else None


def sparing_schema(full: dict[str, Any]) -> dict[str, Any] | None:
    """What every engine takes, but with optional fields left optional and lists bounded, since each token costs."""
    if (schema := strict_schema(full)) is None:
        return None
    for part, whole in [
        (schema, full),
        *((schema["$defs"][name], each) for name, each in full.get("$defs", {}).items()),
    ]:
        for name, each in whole.get("properties", {}).items():
            part["properties"][name] |= {"maxItems": each["maxItems"]} if "maxItems" in each else {}
        if "required" in part:
            part["required"] = whole.get("required", [])
    # Where llguidance holds the reply to the schema, it would otherwise allow any amount of white space.
    return schema | {"x-guidance": {"whitespace_flexible": False}}


def _loosen(part: Any, enum_holders: list[dict[str, Any]]) -> dict[str, Any]:
    if not isinstance(part, dict):
        raise _InexpressibleError
    if "$ref" in part:
        return {"$ref": part["$ref"]}
    if options := part.get("anyOf") or part.get("oneOf"):
        return {"anyOf": [_loosen(option, enum_holders) for option in options]}
    if "type" not in part or (part["type"] == "object" and "properties" not in part):
        raise _InexpressibleError
    strict = {keyword: part[keyword] for keyword in ("type", "description") if keyword in part}
    if part["type"] == "object":
        strict["properties"] = {name: _loosen(field, enum_holders) for name, field in part["properties"].items()}
        strict |= {"required": list(part["properties"]), "additionalProperties": False}
    elif part["type"] == "array":
        items = {"anyOf": part["prefixItems"]} if "prefixItems" in part else part.get("items")
        strict["items"] = _loosen(items, enum_holders)
    elif "enum" in part or "const" in part:
        strict["enum"] = part["enum"] if "enum" in part else [part["const"]]
        enum_holders.append(strict)
    return strict
