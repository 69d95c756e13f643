"""clingo's 32 bits give the right number or a refusal, and `#minimize` is obeyed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from llmp.domain.rules import run_rules
from llmp.errors import InputError

LARGEST = 2**31 - 1


def derive(rules, *numbers):
    derived = run_rules(rules, "rules.lp", [("n", (index, number)) for index, number in enumerate(numbers)])
    return sorted(term for (term,) in derived["init"])


near_the_edges = st.builds(
    lambda base, offset, sign: sign * max(0, min(LARGEST, base + offset)),
    st.sampled_from([0, 2**15, 46341, 2**16, 2**30, LARGEST // 3, LARGEST]),
    st.integers(-3, 3),
    st.sampled_from([1, -1]),
)


@pytest.mark.parametrize("sign", "+-*")
@given(a=near_the_edges, b=near_the_edges)
def test_arithmetic_is_exact_or_refused(sign, a, b):
    rules, exact = f"\ninit(A{sign}B) :- n(0,A), n(1,B).", {"+": a + b, "-": a - b, "*": a * b}[sign]
    if abs(exact) <= LARGEST:
        assert derive(rules, a, b) == [exact]
    else:
        with pytest.raises(InputError, match=r"rules.lp:2: .* is past the limit"):
            derive(rules, a, b)


@pytest.mark.parametrize(
    "rules",
    [
        "init(1) :- n(_,A), A*A > 5.",
        "init(B) :- n(_,A), B = A*3+1, B > 0.",
        "init(1) :- n(_,A), not n(_,A+A).",
        "init(S) :- S = #sum { A,I : n(I,A) }, S > 0.",
        "init(S) :- S = #max { A*2 : n(_,A) }.",
        "1 { init(A*2) : n(_,A) } 1.",
        "init(A**2) :- n(_,A).",
        "init(1). #minimize { A*2 : n(_,A) }.",
    ],
)
def test_an_overflow_is_found_wherever_it_stands(rules):
    assert derive(rules, 1000, 1500)
    with pytest.raises(InputError, match="limit of"):
        derive(rules, 1_500_000_000, 1_500_000_000)


@pytest.mark.parametrize(
    ("rules", "number"),
    [("init(A) :- n(_,A).", 2**31), ("init(4294967297).", 1), ("#const c = 65536*65536. init(c).", 1)],
)
def test_a_number_that_does_not_fit_is_refused(rules, number):
    with pytest.raises(InputError, match="limit of 2,147,483,647"):
        derive(rules, number)


def test_arithmetic_that_matches_and_digits_in_text_still_work():
    assert derive('init(X) :- n(_,X+1). label(1,"99999999999 + 1"). % 99999999999', 5) == [4]


@pytest.mark.parametrize(("aim", "best"), [("minimize", 2), ("maximize", 9)])
def test_the_best_answer_set_is_taken(aim, best):
    assert derive(f"1 {{ init(A) : n(_,A) }} 1. #{aim} {{ A : init(A) }}.", 5, 9, 2, 7, 4) == [best]


def test_a_search_that_does_not_end_is_refused(monkeypatch):
    monkeypatch.setattr("llmp.domain.rules.MAX_SECONDS", 0.1)
    with pytest.raises(InputError, match="not settled within"):
        derive("1 { in(P,1..14) } 1 :- P = 1..15. :- in(P,H), in(Q,H), P < Q.")
