"""Paths: the next step of each, and links to the passages that steps prepare."""

from typing import Any

from django import template
from django.template import RequestContext
from django.urls import reverse
from django.utils.html import format_html

from catalog.paths.demands import Demand
from catalog.paths.outline import paths_under_way
from catalog.paths.preparing import place_in
from catalog.paths.readiness import Readiness
from catalog.students.standing import Standing
from inference.explanation.findings import Passage
from inference.techniques.findings import Place
from portal.accounts.ownership import student_url
from portal.scores.addresses import practice_query

MOST_PATHS = 3

register = template.Library()


@register.inclusion_tag("paths/_next_steps.html", takes_context=True)
def next_steps(context: RequestContext, standing: Standing) -> dict[Any, Any]:
    return context.flatten() | {"outlines": paths_under_way(standing, MOST_PATHS)}


@register.simple_tag(takes_context=True)
def passage(
    context: RequestContext, ready: Readiness, demand: Demand, place: Place | Passage | None
) -> str:
    """Links to a passage in the score or the player, or else to where the piece's page names it."""
    piece = demand.piece
    if place and piece in ready.playable:
        address = f"{reverse('piece-score', args=[piece.slug])}?{practice_query(place)}"
    else:
        part = "techniques" if demand.is_technique else "reasons"
        address = f"{student_url(context.request, 'piece', piece.slug)}#{part}"
    words = place_in(ready, demand, place)
    return format_html('<a href="{}" hx-boost="false">{}</a>', address, words)
