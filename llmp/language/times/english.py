"""The words of time in English."""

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
