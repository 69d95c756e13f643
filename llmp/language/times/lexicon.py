"""The words of time in all languages at once, for the parsers, which hold no words of their own.

A name is a pattern, or a table from words to their meaning. Named groups in a pattern mark its parts, and `<unit>` and
`<amount>` stand for any unit and any number. A new language is a file of its own, and a mention of it here.
"""

import re
from functools import cache

from llmp.language.times import chinese as zh
from llmp.language.times import english as en
from llmp.language.times.units import DAY, HOUR, MINUTE, WEEK


def either(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


def ungrouped(pattern: str) -> str:
    return re.sub(r"(?<![\\\[（])\((?:\?P<\w+>|(?!\?))", "(?:", pattern)


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """On first use: these patterns take a moment to compile, which only tasks with times should pay."""
    return re.compile(pattern, re.IGNORECASE)


# Clock times. The `minutes` come after the `hour`, or before it if `less` or `short` is there.
NAMED_HOURS = en.NAMED_HOURS | zh.NAMED_HOURS
NAMED_MINUTES = en.NAMED_MINUTES | zh.NAMED_MINUTES
DIGITAL = (r"(?P<hour>\d{1,2})[:.：h](?P<minutes>[0-5]\d)(?::00)?", r"(?P<hour>[01]\d|2[0-3])(?P<minutes>[0-5]\d)")
CLOCKS = (*zh.CLOCKS, en.CLOCKS[0], *DIGITAL, *en.CLOCKS[1:])
AROUND_MINUTES, O_CLOCK, AFTER_CLOCK, AM = en.AROUND_MINUTES, en.O_CLOCK, en.AFTER_CLOCK, en.AM
BEFORE_CLOCK = either(zh.BEFORE_CLOCK, en.BEFORE_CLOCK)
NIGHT, NOON, PM = either(en.NIGHT, zh.NIGHT), either(en.NOON, zh.NOON), either(en.PM, zh.PM)

# Days. In a date with a `one` and an `other`, either may be the month.
WEEKDAY_NUMBERS = en.WEEKDAY_NUMBERS | zh.WEEKDAY_NUMBERS
MONTH_NUMBERS, ORDINALS, MONTHLY, BEFORE_DATE = en.MONTH_NUMBERS, en.ORDINALS, en.MONTHLY, en.BEFORE_DATE
RELATIVE_DAYS = en.RELATIVE_DAYS | zh.RELATIVE_DAYS
DATES = (
    *en.DATES,
    *zh.DATES,
    r"(?P<year>(?:19|20)\d\d)[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)",
    r"(?P<one>\d\d?)/(?P<other>\d\d?)(?:/(?P<year>(?:20)?\d\d))?(?![\d/])",
    r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>20\d\d)",
)
DATE_RANGES = (*en.DATE_RANGES, *zh.DATE_RANGES)
WEEKDAYS, NUMBERED_DAYS = (en.WEEKDAY, zh.WEEKDAY), (en.NUMBERED_DAY, zh.NUMBERED_DAY)
WORKING_WEEK, WEEKEND = either(en.WORKING_WEEK, zh.WORKING_WEEK), either(en.WEEKEND, zh.WEEKEND)
NEXT, THIS, PLURAL = either(en.NEXT, zh.NEXT), either(en.THIS, zh.THIS), either(en.PLURAL, zh.PLURAL)
EVERY = either(en.EVERY, zh.EVERY)
TO = either(" ?(?:--|[-–—~～]) ?", en.TO, zh.TO)

# Periods. UNTIL and SINCE take in a day that follows them; BEFORE and AFTER leave it out.
PARTS_OF_DAY = en.PARTS_OF_DAY | zh.PARTS_OF_DAY
WHOLE, ALWAYS, FROM = either(en.WHOLE, zh.WHOLE), either(en.ALWAYS, zh.ALWAYS), either(en.FROM, zh.FROM)
HALF_OF_DAY, AT, BETWEEN, AND, ABOUT = en.HALF_OF_DAY, en.AT, en.BETWEEN, en.AND, en.ABOUT
UNTIL, SINCE, BEFORE, AFTER = either(en.UNTIL, zh.UNTIL), either(en.SINCE, zh.SINCE), en.BEFORE, en.AFTER
ENDS_BEFORE, ENDS_AFTER, ONWARDS = zh.ENDS_BEFORE, zh.ENDS_AFTER, either(en.ONWARDS, zh.ONWARDS)
JOINING = either(r"[\s,;:]", en.JOINING, zh.JOINING) + "*"
DAY_THEN_HOURS = f"(?::|{zh.DAY_THEN_HOURS})? ?(?:{en.DAY_THEN_HOURS})?"
HOURS_THEN_DAY, ON, INSTEAD_OF = en.HOURS_THEN_DAY, en.ON, en.INSTEAD_OF

# Durations
UNITS = {
    word: seconds
    for language in (en, zh)
    for seconds, words in zip((1, MINUTE, HOUR, DAY, WEEK), language.UNITS, strict=True)
    for word in words.split()
}
FRACTIONS = en.FRACTIONS | zh.FRACTIONS
WORKING = either(en.WORKING, zh.WORKING)
LENGTHS = either(
    en.FIXED_LENGTHS,
    zh.FIXED_LENGTHS,
    f"(?:{en.AMOUNT})(?:{en.AND_A_BIT})?[ -]?{zh.BEFORE_EACH_UNIT}(?:{en.WORKING})?"
    rf"(?:<unit>|(?:(?<=[\d½¼¾])|(?<=[\d½¼¾] ))<letter>)(?:{en.AFTER_UNIT}|{zh.AND_A_BIT})?",
    en.LAST_LENGTHS,
)
AND_A_BIT = either(en.AND_A_BIT, f"(?<=.){zh.AND_A_BIT}")
NOT_AMOUNT, ONE, QUARTER_HOUR = either(en.NOT_AMOUNT, zh.NOT_AMOUNT), en.ONE, zh.QUARTER_HOUR
BETWEEN_LENGTHS = f"{en.AND}| ?(?:{zh.AND})?"
HOURS_AND, HOURS_MINUTES = en.HOURS_AND, en.HOURS_MINUTES
OR_UP_TO = either(" ?[-–~] ?", en.OR_UP_TO, zh.TO)
AFTER_HOUR, BEFORE_MINUTES = either(en.AFTER_HOUR, zh.AFTER_HOUR), zh.AFTER_HOUR
HEDGES, RESPECTIVELY = either(en.HEDGES, zh.HEDGES, "~"), either(en.RESPECTIVELY, zh.RESPECTIVELY)
BEFORE_UNIT = either(en.BEFORE_UNIT, zh.BEFORE_UNIT, r"\(")

# Zones. An abbreviation that several places use has all their names.
ZONES = {name: tuple(zones.split()) for names, zones in (en.ZONES | zh.ZONES).items() for name in names.split("|")}
ZONE_AFTER_TIME, ZONE_BEFORE_TIME, ZONE_ENDING = en.ZONE, zh.ZONE, either(en.ZONE_ENDING, zh.ZONE_ENDING)
