from typing import Any

from django import template

from inference import excerpt, limits
from inference.levels import HIGHEST_LEVEL, whole_level

register = template.Library()
register.filter("clock", excerpt.clock)


@register.filter
def level_name(level: int) -> str:
    named = {0: "Before Grade 1", 9: "First diploma", HIGHEST_LEVEL: "Beyond a first diploma"}
    return named.get(level, f"About Grade {level}")


@register.filter
def tenths(level: float) -> str:
    """Never rounded up to a half, which would look like the next whole level."""
    return f"{min(level, whole_level(level) + 0.4):.1f}"


@register.simple_tag
def upload_limits() -> dict[str, Any]:
    return {
        "bytes": limits.MAX_RECORDING_BYTES,
        "megabytes": limits.MAX_RECORDING_BYTES // limits.MEGABYTE,
        "minutes": limits.MAX_SECONDS // 60,
        "formats": limits.FORMATS_IN_WORDS,
        "accept": ",".join(("audio/*", "video/*", *limits.SUFFIXES)),
    }
