from typing import Any

from django import template

from catalog.analyses.models import Analysis
from inference import limits
from inference.levels import HIGHEST_LEVEL

register = template.Library()

BAR_PITCH, BAR_HEIGHT = 40, 84


@register.filter
def level_name(level: int) -> str:
    named = {0: "Before Grade 1", 9: "First diploma", HIGHEST_LEVEL: "Beyond a first diploma"}
    return named.get(level, f"About Grade {level}")


@register.filter
def clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes}:{seconds:02}"


@register.inclusion_tag("levels/_chances.html")
def level_chances(analysis: Analysis) -> dict[str, Any]:
    bars = []
    for level, chance in enumerate(analysis.chances):
        height = max(1, round(BAR_HEIGHT * chance / max(analysis.chances)))
        likely = analysis.low <= level <= analysis.high
        bars.append(
            {
                "level": level,
                "x": level * BAR_PITCH,
                "y": BAR_HEIGHT - height,
                "height": height,
                "likely": likely,
            }
        )
    return {"analysis": analysis, "bars": bars}


@register.simple_tag
def upload_limits() -> dict[str, Any]:
    return {
        "bytes": limits.MAX_RECORDING_BYTES,
        "megabytes": limits.MAX_RECORDING_BYTES // limits.MEGABYTE,
        "minutes": limits.MAX_SECONDS // 60,
        "formats": limits.FORMATS_IN_WORDS,
        "accept": ",".join(("audio/*", "video/*", *limits.SUFFIXES)),
    }
