"""Lessons and the link for home, on a pupil's page."""

from typing import Any

from django import template

from catalog.lessons import reading
from catalog.studio.models import Pupil
from portal.lessons.access import link_for_home
from portal.lessons.days import today_for

register = template.Library()
LATEST = 3


@register.inclusion_tag("lessons/_of_pupil.html", takes_context=True)
def lessons_of(context: template.RequestContext, pupil: Pupil) -> dict[str, Any]:
    return {
        "pupil": pupil,
        "lessons": list(reading.lessons_of(pupil)[:LATEST]),
        "count": pupil.lessons.count(),
        "today": today_for(context.request),
        "link": link_for_home(context.request, pupil),
    }
