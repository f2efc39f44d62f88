"""When a form was sent, from the ways its export writes that."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from exgen.readers.headings import plain

_TIME = re.compile(
    r"(\d+)[/-](\d+)[/-](\d+),?[ T]+(\d+):(\d+)(?::(\d+))?\s*"
    r"(?:(a\.?\s?m|da manh|da madrugada)|(p\.?\s?m|da tarde|da noite))?",
    re.IGNORECASE,
)


def is_day_first(heading: str, times: Sequence[str]) -> bool:
    """Google writes 2/3/2026 month first, in English only, and 02/03/2026 day first."""
    dates = [found for found in map(_TIME.match, times) if found]
    if any(int(date[2]) > 12 for date in dates):
        return False
    padded = any(date[1][0] == "0" or date[2][0] == "0" or int(date[1]) > 12 for date in dates)
    return padded or plain(heading) not in ("timestamp", "completion time")


def iso_time(text: str, day_first: bool) -> str:
    if not (found := _TIME.match(text)):
        return ""
    year, month, day, hour, minute, second = (int(part or 0) for part in found.groups()[:6])
    if len(found[1]) < 4:
        year, month, day = (day, month, year) if day_first else (day, year, month)
    if found[7] or found[8]:
        hour = hour % 12 + 12 * bool(found[8])
    with suppress(ValueError, OverflowError):
        return datetime(year + 2000 * (year < 100), month, day, hour, minute, second).isoformat()
    return ""
