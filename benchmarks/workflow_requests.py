"""Ten model-written requests over the tools of examples/weekly_summary, with what a right answer has to say."""

import re
from dataclasses import dataclass

TITLES = [
    "Password reset",
    "Invoice layout",
    "Search index",
    "Cookie banner",
    "Vendor contract",
    "Login audit",
    "Refund flow",
    "Dark mode",
    "Backup drill",
    "Signup emails",
    "Price page",
    "Payment gateway",
    "Checkout tests",
    "Release notes",
    "Tax rules",
]
_THIS_WEEK = tuple(TITLES[5:11])
_WORDS = {"two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7", "eight": "8"}


@dataclass(frozen=True)
class Case:
    """Each of `needed` is a pattern. An answer may hold no figure or title but those in `needed` and `allowed`."""

    name: str
    request: str
    needed: tuple[str, ...]
    allowed: str = ""
    dropped: str = ""
    false_claim: str = "(?!)"

    def judge(self, answer: str | None) -> str:
        """`wrong` has a false figure, title or claim, and `incomplete` leaves something out."""
        if answer is None:
            return "declined"
        text = re.sub(r"(?m)^\s*\d+\. ", "", answer.lower())
        text = re.sub(r"\w+", lambda word: _WORDS.get(word[0], word[0]), text)
        if re.search(self.false_claim, text):
            return "wrong"
        permitted = " ".join([*self.needed, self.allowed]).lower()
        if _figures(text) - _figures(permitted) or any(
            t.lower() in text and t.lower() not in permitted for t in TITLES
        ):
            return "wrong"
        return (
            "right"
            if all(re.search(rf"(?<![\w.])(?:{each})(?!\w)", text, re.I) for each in self.needed)
            else "incomplete"
        )


def _figures(text: str) -> set[float]:
    return set(map(float, re.findall(r"\d+(?:\.\d+)?", text)))


_DATES = "2026 3 6 13"
_BLOCKED = "2 105 112 113 Payment gateway, Checkout tests, Vendor contract"
SUMMARY = Case(
    "summary",
    "Write the team's summary for this week: "
    "the finished tasks, the completion rate, the hours logged and what is blocked.",
    ("6|" + ".*".join(_THIS_WEEK), "75", "133.5|38.*31.5.*40.*24", "Payment gateway", "Checkout tests"),
    f"8 {_BLOCKED}",
)
CASES = (
    SUMMARY,
    Case("count", "How many tasks did we finish last week?", ("4",), " ".join(TITLES[:4])),
    Case("rate", "What share of the work that was due this week got done?", ("75",), f"6 8 {_THIS_WEEK}"),
    Case(
        "most",
        "Who put in the most hours this week, and how many?",
        ("Chen", "40"),
        "38 31.5 24 133.5",
        false_claim=r"^(?:(?!chen).)*\b(?:ana|ben|dara)\b",
    ),
    Case(
        "compare",
        "Compare the team's total hours this week with last week's.",
        ("133.5", "118.5"),
        "15 38 31.5 40 24 35 29 33.5 21",
    ),
    Case(
        "two people",
        "What do Ben and Dara still have to do?",
        ("Payment gateway", "Tax rules", "Vendor contract"),
        "1 2 3",
    ),
    Case("owner", "Who should I chase about overdue work?", ("Dara",), f"1 105 Vendor contract {_DATES}"),
    Case(
        "chain",
        "Task 113 is stuck. Which task at the very bottom is holding it up, and whose is it?",
        ("105|Vendor contract", "Dara"),
        f"{_BLOCKED} {_DATES}",
    ),
    Case("fallback", "How many hours did Ana log last week?", ("35",), dropped="timesheets"),
    Case(
        "no tool",
        "How many tasks are blocked, and what is left of our travel budget?",
        ("2|Payment gateway.*Checkout tests", "no|not|cannot|unable|unavailable|unknown"),
        f"{_BLOCKED} {_DATES}",
    ),
)
