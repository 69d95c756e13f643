"""Terms go to clingo and come back as text."""

import clingo
from hypothesis import given
from hypothesis import strategies as st

from llmp.domain.rule_arithmetic import LARGEST
from llmp.domain.rules import run_rules
from llmp.domain.symbols import Call, Constant, read_term, write_term

WORDS = st.text(st.sampled_from('"\\n\n\t(),.%#-1a é我')) | st.text(st.characters(codec="utf-8", min_codepoint=1))
TERMS = st.recursive(
    st.integers(-LARGEST, LARGEST) | WORDS | st.just(Constant("a_b")),
    lambda parts: st.lists(parts, max_size=3).map(tuple) | st.tuples(st.just(Call("f")), parts),
)


@given(TERMS)
def test_a_term_comes_back_from_the_rules_as_it_went_in(term):
    assert run_rules("init(X) :- given(X).", "rules.lp", [("given", (term,))]) == {"init": [(term,)]}


@given(WORDS)
def test_words_are_one_string_to_clingo_and_never_code(words):
    assert write_term(words) == str(clingo.String(words))


def test_constants_are_told_from_strings():
    assert list(map(type, read_term('f(a,"a",-1,())'))) == [Constant, Constant, str, int, tuple]
