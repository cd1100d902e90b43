"""Levels one after another: a student's progress, and a curriculum's climb."""

from typing import Any

from django import template

from catalog.curricula.check import Check
from catalog.students.standing import Standing

register = template.Library()

LEFT, WIDTH, HEIGHT, MOST_APART = 34, 396, 100, 60


@register.inclusion_tag("levels/_curve.html")
def progress_curve(standing: Standing) -> dict[str, Any]:
    progress = standing.progress
    dots = [
        {"level": entry.piece.level, "line": shown, "title": entry.piece}
        for entry, shown in progress
    ]
    told = f"From level {progress[0][1]:.0f} to {progress[-1][1]:.0f}, over {len(dots)} pieces."
    ends = [f"{progress[index][0].since:%b %Y}" for index in (0, -1)]
    return _curve(dots, told) | {"ends": ends if ends[0] != ends[1] else ends[:1]}


@register.inclusion_tag("levels/_curve.html")
def level_curve(check: Check) -> dict[str, Any]:
    dots = [
        {"level": level, "line": level, "title": item, "jumps": item in check.jumps}
        for item, level in check.graded.items()
    ]
    return _curve(dots, f"The level of each piece, in order. Jumps: {len(check.jumps)}.")


def _curve(dots: list[dict[str, Any]], description: str) -> dict[str, Any]:
    low = min(dot["level"] for dot in dots)
    high = max(*(dot["level"] for dot in dots), low + 2)
    pitch = min(WIDTH / max(len(dots) - 1, 1), MOST_APART)

    def height(level: float) -> float:
        return round(HEIGHT * (high - min(max(level, low), high)) / (high - low), 1)

    for index, dot in enumerate(dots):
        dot |= {"x": round(LEFT + index * pitch, 1), "y": height(dot["level"])}
    return {
        "dots": dots,
        "line": " ".join(f"{dot['x']},{height(dot['line'])}" for dot in dots),
        "rules": {
            level: height(level) for level in range(low, high + 1, 1 if high - low < 7 else 2)
        },
        "description": description,
    }
