"""The words of each language that llmp knows, apart from the logic that uses them."""

from dataclasses import fields

from llmp.language.lexicons.chinese import CHINESE
from llmp.language.lexicons.english import ENGLISH
from llmp.language.lexicons.lexicon import Lexicon

LEXICON = Lexicon(**{each.name: getattr(ENGLISH, each.name) | getattr(CHINESE, each.name) for each in fields(Lexicon)})
"""All languages at once, since a task may mix them."""
