"""Lessons and the link for home, on a pupil's page."""

from typing import Any

from django import template
from django.urls import reverse

from catalog.lessons import reading
from catalog.lessons.home_links import secret_of
from catalog.studio.models import Pupil
from portal.lessons.days import today_for

register = template.Library()
LATEST = 3


@register.inclusion_tag("lessons/_of_pupil.html", takes_context=True)
def lessons_of(context: template.RequestContext, pupil: Pupil) -> dict[str, Any]:
    lessons, secret = list(reading.lessons_of(pupil)[:LATEST]), secret_of(pupil)
    return {
        "pupil": pupil,
        "lessons": lessons,
        "count": pupil.lessons.count(),
        "today": today_for(context.request),
        "link": secret and context.request.build_absolute_uri(reverse("week", args=[secret])),
    }
