"""Takes, on the pages of other areas."""

from collections.abc import Iterable
from typing import Any

from django import template
from django.utils.text import get_text_list

from catalog.lessons.models import Work
from catalog.studio.models import Pupil
from catalog.takes.queries import study_of, takes_in
from catalog.takes.references import is_read, reference_for
from inference.comparison.result import Spot
from inference.excerpt import clock
from portal.lessons.access import Home
from portal.takes.access import Viewer

register = template.Library()
register.simple_tag(Viewer.url, name="viewer_url")

LATEST, LATEST_OF_A_PUPIL = 3, 8


@register.inclusion_tag("takes/_at_home.html")
def takes_at_home(home: Home, work: Work, *, is_set: bool = True) -> dict[str, Any]:
    """The latest takes and, for a work that is set, the teacher's recording and the recorder."""
    viewer = Viewer.at(home)
    context = _of_work(viewer, work)
    if is_set:
        study = context["study"]
        brought = reference_for(study) if study and study.chosen_id else None
        context["reference"] = brought if is_read(brought) else None
        context["action"] = viewer.url("work-send", work.pk)
    return context


@register.inclusion_tag("takes/_for_teacher.html")
def takes_for_teacher(work: Work) -> dict[str, Any]:
    """The latest takes, and a link to all of them and their reference. It holds no form."""
    return _of_work(Viewer(work.pupil.studies.all()), work)


@register.inclusion_tag("takes/_of_pupil.html")
def takes_of_pupil(pupil: Pupil) -> dict[str, Any]:
    """Every new take and the latest of the others, and each piece that has any."""
    viewer = Viewer(pupil.studies.all())
    takes = takes_in(viewer.studies)
    new = list(takes.filter(opened=None)[: 4 * LATEST_OF_A_PUPIL])
    older = takes.exclude(opened=None)[: max(0, LATEST_OF_A_PUPIL - len(new))]
    studies = viewer.studies.exclude(takes=None, chosen=None).select_related("piece").distinct()
    return {"viewer": viewer, "pupil": pupil, "takes": [*new, *older], "studies": studies}


@register.filter
def whereabouts(spots: Iterable[Spot]) -> str:
    """Such as “bar 3 and bars 7–8”."""
    names = [
        f"bar{'s' * (len(spot.places) > 1)} {spot.bars}"
        if spot.bars
        else clock(spot.reference_start)
        for spot in spots
    ]
    return get_text_list(list(dict.fromkeys(names)), "and")


def _of_work(viewer: Viewer, work: Work) -> dict[str, Any]:
    study = study_of(work)
    takes = list(takes_in([study])[: LATEST + 1]) if study else []
    shown = {"takes": takes[:LATEST], "has_more": len(takes) > LATEST}
    return {"viewer": viewer, "work": work, "study": study} | shown
