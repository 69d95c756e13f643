"""Build HTML as a tree. A string is always text, so users' words cannot become markup."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element, tostring

Content = Element | str | Iterable["Content"] | None

# Direction overrides could disguise the text around them, and lone surrogates cannot be saved.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def tag(name: str, /, *content: Content, **attributes: object) -> Element:
    """`name` is written as in CSS: "span.mark" has the class `mark`. In attributes, `_` stands for `-`."""
    kind, *classes = name.split(".")
    element = Element(kind, {key.replace("_", "-"): _safe(str(value)) for key, value in attributes.items()})
    if classes:
        element.set("class", " ".join(classes))
    _append(element, content)
    return element


def written(element: Element) -> str:
    return tostring(element, encoding="unicode", method="html")


def _append(parent: Element, content: Content) -> None:
    if isinstance(content, Element):
        parent.append(content)
    elif isinstance(content, str) and len(parent):
        parent[-1].tail = (parent[-1].tail or "") + _safe(content)
    elif isinstance(content, str):
        parent.text = (parent.text or "") + _safe(content)
    elif content is not None:
        for part in content:
            _append(parent, part)


def _safe(text: str) -> str:
    return _UNSAFE.sub("\ufffd", text)
