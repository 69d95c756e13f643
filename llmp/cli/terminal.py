"""Write to the terminal. Results go to stdout, everything else to stderr, and users' words stay text."""

import re
import sys
from typing import Any

# Escape sequences and direction overrides could redraw or disguise what llmp printed.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def show(text: str = "") -> None:
    print(_CONTROL.sub("?", text), flush=True)


def note(text: str) -> None:
    print(_CONTROL.sub("?", text), file=sys.stderr, flush=True)


def print_json(data: Any) -> None:
    import json

    is_unicode = (sys.stdout.encoding or "").lower().replace("-", "") == "utf8"
    print(json.dumps(data, ensure_ascii=not is_unicode), flush=True)


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def ask(question: str) -> str:
    """An empty answer at the end of input."""
    print(_CONTROL.sub("?", question), end="\n> ", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()


def ask_key(question: str) -> str:
    """One key, with no Enter after it."""
    if sys.platform == "win32":
        return ask(question)[:1]
    import termios
    import tty

    settings = termios.tcgetattr(sys.stdin)
    try:
        # This also drops what was typed while the model read, which must not pass for the answer.
        tty.setcbreak(sys.stdin)
        print(question, end="", file=sys.stderr, flush=True)
        key = sys.stdin.read(1)
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, settings)
    note(key.strip())
    return key
