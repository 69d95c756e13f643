"""The worked examples that ship with the domains."""

import pytest

from llmp.domain.library import named_domains, open_domain
from llmp.domain.statements import parse_readback
from llmp.reading.matching import match
from llmp.reading.vocabulary import learn_vocabulary, variants


@pytest.mark.parametrize("name", [name for name, path in named_domains().items() if (path / "examples.txt").exists()])
def test_each_example_holds_its_own_names_and_values_and_opens_its_form(name):
    folder = open_domain(name)[0]
    vocabulary = learn_vocabulary(folder)
    for example in parse_readback(folder.example_bank, folder.forms)[0]:
        for clause in variants(example.sentence) if len(example.statements) == 1 else ():
            assert example.statements[0].form in vocabulary.open_forms(clause), clause
            assert [each.words for each in match(clause, example.statements).lacking] == [], clause
