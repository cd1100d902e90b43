"""Which day it is where the teacher is. `lessons.js` keeps their time zone in a cookie."""

from datetime import date
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.http import HttpRequest
from django.utils import timezone

ZONE_COOKIE = "gradus_zone"
_zones = cache(available_timezones)


def today_for(request: HttpRequest) -> date:
    """Today by the browser's time zone, or by UTC until the browser has told it."""
    zone = request.COOKIES.get(ZONE_COOKIE, "")
    return timezone.localdate(timezone=ZoneInfo(zone) if zone in _zones() else None)
