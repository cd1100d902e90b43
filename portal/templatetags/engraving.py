"""The opening line of a score, under its title."""

from typing import Any

from django import template
from django.urls import reverse

from catalog.engraving.models import Engraving, Part
from catalog.pieces.models import Piece
from catalog.plumbing.jobs import Status
from catalog.recordings.models import Recording
from portal.engraving.access import may_see_score

register = template.Library()


@register.inclusion_tag("engraving/_opening.html")
def opening_line(piece: Piece) -> dict[str, Any]:
    if not (piece.has_score and (shown := piece.shown_analysis)):
        return {}
    return opening_of(shown.rendition_id, reverse("piece-score", args=[piece.slug]))


@register.inclusion_tag("engraving/_opening.html", takes_context=True)
def opening_line_of_upload(
    context: template.RequestContext, recording: Recording
) -> dict[str, Any]:
    """Until it is drawn, the page asks again for this part of itself."""
    if not (recording.rendition.is_score and may_see_score(context.request, recording)):
        return {}
    found = opening_of(recording.rendition.pk, reverse("recording-score", args=[recording.pk]))
    return found | {"asks_again_at": reverse("recording-opening-line", args=[recording.pk])}


def opening_of(rendition_id: int, score_url: str) -> dict[str, Any]:
    found: dict[str, Any] = {"score_url": score_url}
    if opening := Engraving.objects.filter(rendition=rendition_id, part=Part.OPENING).first():
        if opening.status == Status.DONE:
            found |= {layout: opening.systems(layout)[0] for layout in opening.map}
        elif opening.status == Status.FAILED:
            found["failure"] = opening.error
    return found
