"""The words of time in English. `lexicon.py` says what each name holds."""

from llmp.language.lexicons import LEXICON
from llmp.language.numbers import NUMBER

# Clock times
_ONES = "one|two|three|four|five|six|seven|eight|nine"
_HOUR = rf"(?:{_ONES}|ten|eleven|twelve)(?![a-z])"
_MINUTES = rf"(?:(?:twenty|thirty|forty|fifty)(?:[ -](?:{_ONES}))?|fifteen|ten|oh[ -](?:{_ONES}))(?![a-z])"
NAMED_HOURS = {"noon": 12, "midday": 12, "midnight": 24}
NAMED_MINUTES = {"half": 30, "quarter": 15}
CLOCKS = (
    r"(?P<minutes>half|(?:a )?quarter|(?:five|ten|twenty(?:[ -]five)?)(?: minutes)?|\d\d? min(?:ute)?s|\d\d?(?= past))"
    rf"[ -](?:past|after|(?P<less>to|till|before))[ -](?P<hour>\d{{1,2}}|{_HOUR}|noon|midday|midnight)",
    rf"(?:(?P<lead>half) )?(?P<hour>{_HOUR}|\d{{1,2}})(?:[ -](?P<minutes>{_MINUTES}))?",
)
AROUND_MINUTES = r"^(?:a |oh[ -])| min\w+$"
BEFORE_CLOCK = "(?:morning|afternoon|evening|night|tonight) at"
O_CLOCK = " ?o'?clock"
AFTER_CLOCK = (
    r" ?(?:[ap]\.m\.?|[ap]m)(?![a-z])|(?<=\d)[aph](?![a-z0-9])| (?:noon|midnight|at night|tonight)"
    r"| (?:in the|this) (?:morning|afternoon|evening)"
)
AM, NIGHT, NOON, PM = r" ?a\.?m?\.?", "night", "(?<!after)noon", "p|afternoon|evening"

# Days
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
WEEKDAY_NUMBERS = {name[:3].lower(): number for number, name in enumerate(WEEKDAYS)}
MONTH_NUMBERS = {name[:3].lower(): number for number, name in enumerate(MONTHS, 1)}
RELATIVE_DAYS = {"the day after tomorrow": 2, "day after tomorrow": 2, "today": 0, "tomorrow": 1}
ORDINALS = {"first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4, "last": -1}
_WEEKDAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)(?![a-z])"
_MONTH = rf"(?:{'|'.join([*MONTHS, 'sept', *MONTH_NUMBERS]).lower()})(?![a-z])"
_TH, _NO_CLOCK = "(?:st|nd|rd|th)?", r"(?![\d:]| ?[ap]m)"
_YEAR = r"(?:,? (?P<year>20\d\d)(?![\d:]|-\d{4}))?"
_UP_TO = "(?: ?[-–] ?| to )"
BEFORE_DATE = rf"(?P<weekday>{_WEEKDAY}),? "
DATES = (
    rf"(?:the )?(?P<day>\d\d?){_TH} (?:of )?(?P<month>{_MONTH}){_YEAR}",
    rf"(?P<month>{_MONTH}) (?:the )?(?P<day>\d\d?){_TH}{_NO_CLOCK}{_YEAR}",
)
DATE_RANGES = (
    rf"(?P<day>\d\d?){_TH}{_UP_TO}(?P<last>\d\d?){_TH} (?:of )?(?P<month>{_MONTH}){_YEAR}",
    rf"(?P<month>{_MONTH}) (?P<day>\d\d?){_TH}{_UP_TO}(?P<last>\d\d?){_TH}{_NO_CLOCK}(?! {_MONTH}){_YEAR}",
)
WEEKDAY = rf"(?:(?P<next>next )|(?P<this>this ))?(?P<weekday>{_WEEKDAY})"
NUMBERED_DAY = rf"day (?P<number>\d{{1,9}}){_NO_CLOCK}"
WORKING_WEEK = "weekdays?|working days|(?:next|this) week(?!end)"
WEEKEND = "(?:(?:next|this|the) )?weekends?"
NEXT, THIS, PLURAL = "next", "this|the", "(?:days|ends)$"
EVERY = "(?:every|each) (?P<other>other )?"
MONTHLY = rf"(?:the )?(?P<nth>{'|'.join(ORDINALS)}) (?P<weekday>{_WEEKDAY}) of (?:every|each|the) month"
TO = " (?:to|until|till|til|through|thru) "

# Periods
PARTS_OF_DAY = {"morning": (0, 12), "afternoon": (12, 18), "evening|tonight|night": (18, 24), "lunchtime": (12, 13)}
WHOLE = "(?:all|this|the whole|the entire|every|each) "
ALWAYS = "(?:all|the (?:whole|entire)) (?:day|week)|(?:every|each|any) ?day|daily|any ?time"
HALF_OF_DAY, AT = "morning|afternoon|evening", " at "
BETWEEN, AND, FROM, ABOUT = "between ", " and ", "from ", "about |around "
UNTIL, BEFORE = "until|till|til|up to|by|no later than", "before|earlier than"
SINCE, AFTER = "from|since|no earlier than|starting(?: at| from)?", "after|past|later than"
ONWARDS = " onwards?| or later| on(?![ a-z])"
JOINING = r"\b(?:and|or|on|at|in|the|during|from|of|either|both)\b"
DAY_THEN_HOURS, HOURS_THEN_DAY, ON = "(?:at|during|from|in the) ", " (?:on )?(?:either |both )?", "on"
INSTEAD_OF = " instead of "

# Durations
UNITS = (
    "seconds second secs sec s",
    "minutes minute mins min m",
    "hours hour hrs hr h",
    "days day d",
    "weeks week wks wk w",
)
FRACTIONS = {"half a dozen": "6", "three[ -]quarter": "3/4", "half": "1/2", "quarter": "1/4"}
WORKING = "working |business |work "
_STRESSES = "full|whole|entire|good|solid|clear|straight|uninterrupted|unbroken|continuous|single|further|extra|short"
AND_A_BIT = "[ -]and[ -]a[ -](?:half|quarter)"
FIXED_LENGTHS = (
    "(?:an? )?half[ -](?:an?[ -])?(?:working )?<unit>|(?:an? |one |three[ -])?quarters?[ -](?:of )?(?:an )?hour"
)
LAST_LENGTHS = f"hour{AND_A_BIT}|hour(?=[ -]long)"
AMOUNT = f"<amount>(?: of)?|an?(?=[ -])(?! second)(?: (?:{_STRESSES})){{0,2}}"
AFTER_UNIT = f"{AND_A_BIT}(?! (?:of )?(?:an? )?<unit>)"
NOT_AMOUNT = rf"\b(?:of|{_STRESSES}|working|business|work)\b"
ONE = ("a", "an")
# The number is minutes only if it counts nothing else, as it does in "an hour and twenty chairs".
HOURS_AND = rf"(an|{NUMBER}) hours? and ({NUMBER})(?=[^\w -]|$| (?:{'|'.join(sorted(LEXICON.function_words))})\b)"
HOURS_MINUTES = r"(\d{1,2})(?: ?h(?:rs?|ours?)? ?([0-5]\d)|:([0-5]\d) ?h(?:rs?|ours?)?)"
OR_UP_TO = " to | or "
AFTER_HOUR = r" ?[ap]\.?m\b| o'clock"
HEDGES = "about|around|roughly|approximately|at least"
RESPECTIVELY = "respectively"
BEFORE_UNIT = r"\b(?:in|are|units?:) "

# Zones
ZONES = {
    "utc|gmt": "UTC",
    "et|est|edt|eastern": "America/New_York",
    "ct|cdt|central": "America/Chicago",
    "mt|mdt|mountain": "America/Denver",
    "pt|pst|pdt|pacific": "America/Los_Angeles",
    "cet|cest|central european": "Europe/Berlin",
    "eet|eest": "Europe/Athens",
    "uk": "Europe/London",
    "jst|japan": "Asia/Tokyo",
    "kst": "Asia/Seoul",
    "sgt": "Asia/Singapore",
    "hkt": "Asia/Hong_Kong",
    "china|beijing": "Asia/Shanghai",
    "india": "Asia/Kolkata",
    "aedt": "Australia/Sydney",
    "nzst|nzdt": "Pacific/Auckland",
    "aest": "Australia/Sydney Australia/Brisbane",
    "ast": "America/Halifax Asia/Riyadh",
    "bst": "Europe/London Asia/Dhaka",
    "cst": "America/Chicago Asia/Shanghai",
    "ist": "Asia/Kolkata Europe/Dublin Asia/Jerusalem",
    "mst": "America/Denver America/Phoenix",
}
ZONE_ENDING = " time"
ZONE = r"(?:(?:New|Los|San|Sao|Hong|Buenos|Mexico|Kuala|Central) )?(?!Any |All )(?:UK|[A-Z][a-z]+) [Tt]ime"
