"""The pages of studies: beginning one, its takes, and choosing its reference."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import Count, Max
from django.db.models.functions import Coalesce
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from catalog.accounts.models import User
from catalog.accounts.owners import owned_by
from catalog.lessons.models import Work
from catalog.recordings.uploads import submit_recording
from catalog.renditions.models import Rendition
from catalog.takes.jobs import compare_outdated
from catalog.takes.models import Study
from catalog.takes.queries import files_to_choose_from, takes_in
from catalog.takes.references import editions_to_choose_from, fault_of, reference_for
from catalog.takes.studies import (
    begin_with_piece,
    begin_with_upload,
    begin_with_work,
    choose_reference,
)
from inference.errors import UnusableInput
from portal.accounts.ownership import lasting_owner_of, owner_of, user_of
from portal.accounts.signed_in import for_members
from portal.going_back import refusal_as_message
from portal.pieces.views import visible_piece
from portal.rate_limits import limit_rate
from portal.studio.access import pupil_or_404
from portal.takes.access import Viewer, for_viewers
from portal.takes.sending import file_in, go_on

MOST_LISTED = 100
NO_SUCH_CHOICE = "That score or recording is no longer there. Choose another."


@never_cache
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    own = Study.objects.filter(**owned_by(owner_of(request))).select_related("piece__composer")
    counted = own.annotate(count=Count("takes"), last=Coalesce(Max("takes__created"), "created"))
    return render(request, "takes/index.html", {"studies": counted.order_by("-last")})


@require_POST
def begin(request: HttpRequest) -> HttpResponse:
    """Leads to the study of a piece, of an upload of the asker's, or of a file that they bring."""
    with refusal_as_message(request):
        limit_rate(request, "requests")
        if "piece" in request.POST:
            return redirect(_begun_with_piece(request))
        if upload := _reference_in(request, editions=[]):
            return redirect(begin_with_upload(lasting_owner_of(request), upload))
    return redirect("takes")


@require_safe
@for_members
def of_work(request: HttpRequest, teacher: User, work: int) -> HttpResponse:
    return redirect(begin_with_work(get_object_or_404(Work, pk=work, pupil__teacher=teacher)))


@require_safe
@for_viewers
def study(request: HttpRequest, viewer: Viewer, id: UUID) -> HttpResponse:
    shown = viewer.study(id)
    compare_outdated(shown)
    reference = reference_for(shown)
    context: dict[str, Any] = {
        "study": shown,
        "reference": reference,
        "reference_error": fault_of(reference),
        "takes": takes_in([shown])[:MOST_LISTED],
        "count": shown.takes.count(),
    }
    if not viewer.home:
        context["editions"] = editions_to_choose_from(shown.piece)
        context["uploads"] = files_to_choose_from(owner_of(request))
    return render(request, "takes/study.html", viewer.context | context)


@require_POST
@for_viewers
def choose(request: HttpRequest, viewer: Viewer, id: UUID) -> HttpResponse:
    shown = viewer.study(id)
    choose_reference(shown, _reference_in(request, editions_to_choose_from(shown.piece)))
    again = " The takes so far will be set against it." if shown.takes.exists() else ""
    told = f"The reference is set.{again}" if reference_for(shown) else "It has no reference now."
    messages.info(request, told)
    return go_on(request, shown.get_absolute_url())


@require_POST
@for_viewers
def delete(request: HttpRequest, viewer: Viewer, id: UUID) -> HttpResponse:
    shown = viewer.study(id)
    shown.delete()
    messages.info(request, f"The takes of {shown} are deleted.")
    return redirect(shown.pupil or "takes")


def _begun_with_piece(request: HttpRequest) -> Study:
    piece = visible_piece(request, request.POST["piece"])
    if not (pupil := request.POST.get("pupil")):
        begun = begin_with_piece(lasting_owner_of(request), piece)
    elif (teacher := user_of(request)) and pupil.isdecimal() and len(pupil) < 19:
        begun = begin_with_piece(pupil_or_404(teacher, int(pupil)), piece)
    else:
        raise Http404
    if "reference" in request.POST:
        choose_reference(begun, _reference_in(request, editions_to_choose_from(piece)))
    return begun


def _reference_in(request: HttpRequest, editions: list[Rendition]) -> Rendition | None:
    """The form's file, or what its `reference` names: an edition, an upload, or nothing."""
    if request.FILES or "reference" not in request.POST:
        file = file_in(request)
        limit_rate(request, "uploads")
        return submit_recording(file, lasting_owner_of(request)).rendition
    if not (named := request.POST["reference"]):
        return None
    if edition := next((each for each in editions if str(each.pk) == named), None):
        return edition
    try:
        upload = files_to_choose_from(owner_of(request)).filter(pk=UUID(named)).first()
    except ValueError:
        upload = None
    if not upload:
        raise UnusableInput(NO_SUCH_CHOICE)
    return upload.rendition
