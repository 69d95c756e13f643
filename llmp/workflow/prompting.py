"""What a model is shown: prompts that hold worked examples, and tools' outputs as data."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from llmp.llm.profile import profile_of
from llmp.llm.protocol import Message, Model
from llmp.prompts import prompt

# All of the outputs in one prompt. Characters, in which JSON is dense: the embedded model's context is small.
_SMALL_ROOM, _LARGE_ROOM = 5_000, 100_000
_TURN = re.compile(r"\n=== (user|assistant)\n")


@dataclass(frozen=True)
class Finding:
    """An output under its name."""

    label: str
    output: Any
    summary: str = ""


def opening(name: str, **fields: str) -> list[Message]:
    """A prompt file whose `=== user` and `=== assistant` lines begin the turns of a conversation."""
    system, *turns = _TURN.split(prompt(name, **fields))
    pairs = zip(turns[::2], turns[1::2], strict=True)
    return [Message("system", system), *(Message("user" if r == "user" else "assistant", text) for r, text in pairs)]


def show(findings: Sequence[Finding], model: Model, among: int = 1) -> tuple[str, list[str]]:
    """A line for each, and the labels of those that were cut short. As JSON, no output can pass for a new line.

    `among` is the number of such texts that share the prompt.
    """
    room = (_LARGE_ROOM if profile_of(model).strong else _SMALL_ROOM) // among
    texts = [json.dumps(each.output, ensure_ascii=False) for each in findings]
    shares = {}
    for done, index in enumerate(sorted(range(len(texts)), key=lambda index: len(texts[index]))):
        shares[index] = min(len(texts[index]), room // (len(texts) - done))
        room -= shares[index]
    lines, cut = [], []
    for index, (finding, text) in enumerate(zip(findings, texts, strict=True)):
        if len(text) > shares[index]:
            # A figure that is cut in two would be a false one.
            text = text[: shares[index]].rstrip("0123456789.,-") + " [the rest is left out]"
            cut.append(finding.label)
        about = f" ({finding.summary.rstrip('.')})" if finding.summary else ""
        count = f"a list of {len(finding.output)}: " if isinstance(finding.output, list) else ""
        lines.append(f"{finding.label}{about}: {count}{text}")
    return "\n".join(lines), cut
