"""The words of time in Chinese. `lexicon.py` says what each name holds."""

# Clock times
_NUMERAL = "[零〇一二两三四五六七八九十]{1,3}"
_NUMBER = rf"(?:\d{{1,2}}|{_NUMERAL})"
NAMED_HOURS = {"中午": 12, "正午": 12, "午夜": 24}
NAMED_MINUTES = {"半": 30, "一刻": 15, "三刻": 45}
CLOCKS = (
    rf"(?:差(?P<short>一刻|{_NUMBER})分?)?(?P<hour>{_NUMBER}) ?[点點时]"
    rf"(?:钟|整|(?P<less>差)?(?P<minutes>半|[一三]刻|{_NUMBER})分?)?",
    f"(?P<hour>{_NUMERAL})(?=[到至~-]|$)",
)
BEFORE_CLOCK = "凌晨|清晨|早上|早晨|上午|中午|下午|傍晚|晚上|今晚|夜里"
NIGHT, NOON, PM = "晚上|今晚|夜里", "中午", "下午|傍晚"

# Days
WEEKDAY_NUMBERS = dict(zip("一二三四五六日天", (0, 1, 2, 3, 4, 5, 6, 6), strict=True))
RELATIVE_DAYS = {"今天": 0, "今日": 0, "明天": 1, "明日": 1, "后天": 2}
_MONTH = rf"(?:(?P<year>20\d\d)年)?(?P<month>{_NUMBER})月"
DATES = (rf"{_MONTH}(?P<day>{_NUMBER})[日号](?:[（(]?(?:周|星期|礼拜)(?P<named>[一二三四五六日天])[）)]?)?",)
DATE_RANGES = (f"{_MONTH}(?P<day>{_NUMBER})[日号]?[-~到至](?P<last>{_NUMBER})[日号]",)
WEEKDAY = "(?:(?P<next>下个?)|(?P<this>这个?|本))?(?:周|星期|礼拜)(?P<weekday>[一二三四五六日天])"
NUMBERED_DAY = rf"第(?P<number>\d{{1,9}}|{_NUMERAL})天"
WORKING_WEEK = "工作日|下周|本周|这周"
WEEKEND = "周末"
NEXT, THIS, PLURAL = "下", "本|这", "工作日|周末"
EVERY = "每(?P<second>隔)?个?"
TO = " ?[到至] ?"

# Periods
PARTS_OF_DAY = {"上午|早上|早晨": (0, 12), "下午": (12, 18), "晚上|今晚": (18, 24), "中午|午休": (12, 13)}
WHOLE = "整个"
ALWAYS = "全天|整天|一整天|每天"
FROM, UNTIL, SINCE = "从", "直到|到", "从"
ENDS_BEFORE, ENDS_AFTER, ONWARDS = "[之以]?前", "[之以]?后", "起|开始"
JOINING = "[，、：的和或在从]"
DAY_THEN_HOURS = "[：的]"

# Durations
UNITS = ("秒钟 秒", "分钟 分", "小时 钟头", "天 工作日", "星期 周")
FRACTIONS = {"半": "1/2"}
WORKING = "工作日"
AND_A_BIT = "半"
QUARTER_HOUR = "刻钟"
FIXED_LENGTHS = f"半个?<unit>|[一两三]{QUARTER_HOUR}"
BEFORE_EACH_UNIT = "个?半?"
NOT_AMOUNT = "个"
AND = "零|又"
AFTER_HOUR = "[点點]"
HEDGES = "大约|大概|约"
RESPECTIVELY = "分别"
BEFORE_UNIT = "[（以按]|单位[是为：:]? ?"

# Zones
ZONES = {
    "北京|上海|中国": "Asia/Shanghai",
    "香港": "Asia/Hong_Kong",
    "台北": "Asia/Taipei",
    "东京|日本": "Asia/Tokyo",
    "新加坡": "Asia/Singapore",
    "伦敦|英国": "Europe/London",
    "柏林|德国|中欧": "Europe/Berlin",
    "巴黎|法国": "Europe/Paris",
    "纽约|美东": "America/New_York",
    "洛杉矶|旧金山|美西": "America/Los_Angeles",
    "悉尼": "Australia/Sydney",
}
ZONE_ENDING = "时间"
ZONE = f"(?:{'|'.join(ZONES)}){ZONE_ENDING}"
