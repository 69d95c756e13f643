"""Tell from its wording whether a sentence says how things stand, says what is wanted, or takes something back."""

import re
from collections.abc import Sequence

from llmp.domain.forms import Form
from llmp.domain.statements import Passage

_WISH = re.compile(
    r"\b(?:goals?|objectives?|aims?|targets?|want\w*|desired|wish\w*|should|must|needs?|end(?:s|ing)? (?:up|state)"
    r"|final\w*|result\w*|afterwards|please|like)\b|目标|最终|希望|想要",
    re.IGNORECASE,
)
_START = re.compile(
    r"\b(?:now|current\w*|initial\w*|start\w*|begin\w*|present\w*|from)\b|现在|目前|初始", re.IGNORECASE
)
_START_TAGS = ("now:", "start:")
_PLAIN_FACT = re.compile(r"[^:;]*? (?:is|are) (?:in|on|at|under|inside) [^,:;]*", re.IGNORECASE)
_SECOND_CLAUSE = re.compile(r"\b(?:to|for|that|which|where|when|until|so|but|be|make|ensure)\b", re.IGNORECASE)
_TAKES_BACK = re.compile(
    r"\b(?:actually|sorry|instead|correction|no wait|wait,|scratch that|make (?:that|it)|i mean[t]?|oops"
    r"|changed?|has since|on second thoughts?)\b|其实|不对|改成|改为|更正|说错",
    re.IGNORECASE,
)
_ADDS = re.compile(r"\b(?:also|too|as well|another|forgot)\b|[也还]", re.IGNORECASE)
_STAYS = re.compile(r"\b(?:stay|remain|keep|leave|left|back|return)\w*|留|不动|回", re.IGNORECASE)
_CALLED_OFF = re.compile(
    r"\b(?:is|are|was|were|been|got) (?:cancell?ed|called off|scrapped|no longer (?:needed|happening))\b|取消了",
    re.IGNORECASE,
)
_GOES_ON = re.compile(
    r"\b(?:but|instead|and|now|if|unless|because|since|which|that|so)\b|[,，但改]",
    re.IGNORECASE,
)


def around_retraction(sentence: str) -> list[str]:
    """What stands before and after words such as "no wait". Without them, just the sentence."""
    return _TAKES_BACK.split(sentence, maxsplit=1)


def is_retraction(sentence: str) -> bool:
    """ "Actually, Ann is also out at two" takes nothing back."""
    return bool(_TAKES_BACK.search(sentence)) and not _ADDS.search(sentence)


def says_it_stays(text: str) -> bool:
    return bool(_STAYS.search(text))


def calls_off(sentence: str) -> bool:
    """Whether the sentence withdraws something, and puts nothing in its place."""
    return bool(_CALLED_OFF.search(sentence)) and not _GOES_ON.search(sentence)


def fitting(forms: Sequence[Form], sentence: str, heading: str, before: Sequence[Passage]) -> Sequence[Form]:
    # Under "What I want:", a bare "the mug is in the hall" is a wish.
    is_listed_wish = _WISH.search(heading) and not _START.search(heading) and _is_bare(sentence)
    if (is_listed_wish or _is_demand(sentence)) and not _START.search(sentence):
        return [form for form in forms if form.is_goal or not str(form.templates[0]).startswith(_START_TAGS)]
    is_describing = bool(before and before[-1].statements) and not any(
        _WISH.search(each.sentence) or any(statement.form.is_goal for statement in each.statements) for each in before
    )
    is_plain = _PLAIN_FACT.fullmatch(sentence) and not _SECOND_CLAUSE.search(sentence) and not _WISH.search(sentence)
    return [form for form in forms if not form.is_goal] if is_describing and is_plain else forms


def _is_demand(sentence: str) -> bool:
    """As "the mug should end in the den" is. "The mug in the hall should" says where it is, too."""
    parts = re.split(r"\b(?:should|must)\b", sentence, maxsplit=1)
    subject = parts[0].rpartition(",")[2] if parts[0].count(",") == 1 else parts[0]
    says_where = re.search(r"\b(?:in|on|at|under)\b", subject) or re.search(r"\b(?:is|are|which|has)\b|'s ", sentence)
    return len(parts) == 2 and not says_where


def _is_bare(sentence: str) -> bool:
    """A longer line may bring facts of its own, as "the mug, which is in the hall, to the den" does."""
    return len(sentence.split()) <= 7 and not re.search(r"[,(]|\b(?:which|that|to)\b", sentence)
