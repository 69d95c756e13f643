"""The words of time in Chinese."""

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
