"""A take's page, and what is done on it."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from catalog.takes import answering
from catalog.takes.jobs import retry_take
from catalog.takes.models import LONGEST_COMMENT, Take
from catalog.takes.outlook import Outlook
from catalog.takes.progress import latest_change, played_up_to
from catalog.takes.queries import studies_at_home
from inference.errors import UnusableInput
from inference.excerpt import parse_clock
from portal.going_back import refusal_as_message
from portal.htmx import wants_partial
from portal.rate_limits import limit_rate
from portal.takes.access import Viewer, for_viewers
from portal.takes.charts import progress_chart, tempo_chart
from portal.takes.spots import spots_on_the_page


@require_safe
@for_viewers
def take(request: HttpRequest, viewer: Viewer, id: UUID) -> HttpResponse:
    outlook = Outlook.brought_up_to_date(viewer.take(id))
    if not wants_partial(request):
        if request.method == "GET" and not (viewer.home or outlook.is_waiting):
            answering.open_take(outlook.take)
        return _page(request, viewer, outlook)
    if "spots" in request.GET and outlook.take.comparison and not outlook.is_waiting:
        return _spots_once_engraved(request, viewer, outlook)
    if outlook.is_waiting and "spots" not in request.GET:
        return render(request, "takes/_progress.html", {"outlook": outlook, "take": outlook.take})
    return HttpResponseClientRefresh()


@require_POST
@for_viewers
def comment(request: HttpRequest, viewer: Viewer, id: UUID) -> HttpResponse:
    about = viewer.take(id)
    typed = {name: request.POST.get(name, "") for name in ("at", "text")}
    try:
        answering.add_comment(about, parse_clock(typed["at"].strip() or "0"), typed["text"])
    except UnusableInput as error:
        return _page(request, viewer, Outlook.of(about), typed | {"error": str(error)})
    return redirect(f"{about.get_absolute_url()}#comments")


@require_POST
@for_viewers
def uncomment(request: HttpRequest, viewer: Viewer, id: UUID, comment_id: int) -> HttpResponse:
    about = viewer.take(id)
    about.comments.filter(pk=comment_id).delete()
    messages.info(request, "The comment is removed.")
    return redirect(about)


@require_POST
@for_viewers
def judge_spot(request: HttpRequest, viewer: Viewer, id: UUID) -> HttpResponse:
    about = viewer.take(id)
    with refusal_as_message(request):
        spot = answering.spot_named(about, request.POST.get("spot", ""))
        if request.POST.get("action") == "restore":
            answering.restore_spot(about, spot)
            messages.info(request, "The spot is back.")
        else:
            answering.dismiss_spot(about, spot)
            messages.info(request, "The spot is dismissed. You can bring it back below the others.")
    return redirect(about)


@require_POST
@for_viewers
def retry(request: HttpRequest, viewer: Viewer, id: UUID) -> HttpResponse:
    failed = viewer.take(id)
    with refusal_as_message(request):
        limit_rate(request, "uploads")
        retry_take(failed)
    return redirect(viewer.url("take", id))


@require_POST
@for_viewers
def delete(request: HttpRequest, viewer: Viewer, id: UUID) -> HttpResponse:
    unwanted = viewer.take(id)
    if not viewer.may_delete(unwanted):
        messages.error(request, "Your teacher has opened this take, so only they can delete it.")
        return redirect(viewer.url("take", id))
    unwanted.delete()
    messages.info(request, "The take is deleted.")
    return redirect(viewer.url("study", unwanted.study_id))


def _spots_once_engraved(request: HttpRequest, viewer: Viewer, outlook: Outlook) -> HttpResponse:
    spots = spots_on_the_page(outlook)
    if spots["is_being_engraved"]:
        return HttpResponse(status=204)
    context = {"take": outlook.take, "study": outlook.take.study, "reference": outlook.reference}
    return render(request, "takes/_spots.html", viewer.context | context | spots)


def _page(
    request: HttpRequest, viewer: Viewer, outlook: Outlook, refused: dict[str, str] | None = None
) -> HttpResponse:
    """`refused` is a comment that was not saved, to be shown again with the reason."""
    shown, pupil = outlook.take, outlook.take.study.pupil
    context = viewer.context | {
        "outlook": outlook,
        "take": shown,
        "study": shown.study,
        "reference": outlook.reference,
        "may_delete": viewer.may_delete(shown),
        "is_at_home": bool(pupil and studies_at_home(pupil).contains(shown.study)),
        "refused": refused,
        "longest_comment": LONGEST_COMMENT,
    }
    if outlook.is_waiting and not refused:
        return render(request, "takes/waiting.html", context)
    if shown.comparison and shown.comparison.is_this_piece:
        context |= spots_on_the_page(outlook) | _charts(shown)
    return render(request, "takes/take.html", context, status=400 if refused else 200)


def _charts(shown: Take) -> dict[str, Any]:
    played = played_up_to(shown)
    return {
        "tempo": tempo_chart(shown),
        "progress": progress_chart(played),
        "change": latest_change(played),
    }
