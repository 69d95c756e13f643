"""The prompts, which are the text files in this folder."""

from importlib.resources import files
from string import Template


def prompt(name: str, **fields: str) -> str:
    text = (files(__name__) / f"{name}.txt").read_text(encoding="utf-8")
    return Template(text).substitute(fields).strip()
