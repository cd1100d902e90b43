from datetime import timedelta
from pathlib import PurePath
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.core.files import File
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from catalog.plumbing.jobs import QUIET_FOR, Status
from catalog.recommendations.after import advice_after_recording
from catalog.recordings.files import is_held_by_another
from catalog.recordings.jobs import queued_before
from catalog.recordings.models import FILE_IS_GONE, Recording
from catalog.recordings.uploads import (
    change_tempo,
    offer_recording,
    recordings_of,
    submit_excerpt,
    submit_recording,
)
from catalog.search.recognition import recognise
from inference.errors import UnusableInput
from portal.accounts.ownership import lasting_owner_of, owner_of
from portal.engraving.access import may_see_score
from portal.going_back import refusal_as_message
from portal.htmx import wants_partial
from portal.listening.notes import notes_response
from portal.outages import refusal_for_a_program
from portal.rate_limits import limit_rate, telling_when_to_retry
from portal.recordings.access import is_own, own_recording, visible_recording
from portal.recordings.audience import audience_of, is_public
from portal.recordings.forms import TempoForm, excerpt_from
from portal.recordings.sound import sound_response

SAMPLE = settings.STATICFILES_DIRS[0] / "sample-minuet.mp3"


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def upload(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _upload_page(request)
    if "file" not in request.FILES:
        return refusal(request, "Choose a recording first.")
    return _submit(request, request.FILES.getlist("file")[0])


@require_POST
def try_sample(request: HttpRequest) -> HttpResponse:
    with SAMPLE.open("rb") as sample:
        return _submit(request, File(sample, "A little minuet (our sample)"))


@never_cache
@require_safe
def recording(request: HttpRequest, id: UUID) -> HttpResponse:
    recording = visible_recording(request, id)
    if not wants_partial(request):
        return _recording_page(request, recording)
    if recording.rendition.is_finished:
        return HttpResponseClientRefresh()
    return render(request, "recordings/_progress.html", _progress(recording))


@cache_control(private=True, no_cache=True)
@require_safe
def sound(request: HttpRequest, id: UUID) -> HttpResponseBase:
    recording = visible_recording(request, id)
    if is_own(request, recording) or not recording.is_excerpt:
        return sound_response(request, recording.rendition.file.name, recording.name)
    return sound_response(
        request, recording.cut.name, f"{PurePath(recording.name).stem} (part).mp3"
    )


@cache_control(private=True, no_cache=True)
@require_safe
def notes(request: HttpRequest, id: UUID) -> JsonResponse:
    return notes_response(visible_recording(request, id).rendition)


@require_POST
def excerpt(request: HttpRequest, id: UUID) -> HttpResponse:
    recording = own_recording(request, id)
    with refusal_as_message(request):
        limit_rate(request, "uploads")
        return redirect(submit_excerpt(recording, excerpt_from(request.POST)))
    return redirect(recording)


@require_POST
def tempo(request: HttpRequest, id: UUID) -> HttpResponse:
    recording, form = own_recording(request, id), TempoForm(request.POST)
    with refusal_as_message(request):
        if not form.is_valid():
            raise UnusableInput(form.REFUSAL)
        limit_rate(request, "uploads")
        change_tempo(recording, form.cleaned_data["tempo"])
    return redirect(recording)


@require_POST
def withdraw(request: HttpRequest, id: UUID) -> HttpResponse:
    recording = own_recording(request, id)
    was_public = bool(recording.offered_to_id)
    offer_recording(recording, None)
    told = "The recording is taken back" if was_public else "It belongs to no piece"
    messages.info(request, f"{told}: {audience_of(recording)}.")
    return redirect(recording)


@require_POST
def delete(request: HttpRequest, id: UUID) -> HttpResponse:
    recording = own_recording(request, id)
    is_held = is_held_by_another(recording)
    recording.delete()
    messages.info(
        request,
        "The result is deleted. Its file stays until you delete your other results from it."
        if is_held
        else f"The {'link' if recording.url else 'recording'} is deleted.",
    )
    return redirect("grade")


def refusal(request: HttpRequest, reason: str, status: int = 400) -> HttpResponse:
    return refusal_for_a_program(request, reason, status) or _upload_page(request, reason, status)


def _recording_page(request: HttpRequest, recording: Recording) -> HttpResponse:
    own = is_own(request, recording)
    file = recording.rendition.file if own else recording.shared_file
    has_file = bool(file) and recording.rendition.error != FILE_IS_GONE
    context: dict[str, Any] = {
        "recording": recording,
        "is_own": own,
        "audience": audience_of(recording),
        "has_file": has_file,
        "has_sound": has_file and recording.holds_sound,
        "sound_start": 0 if own else recording.start,
        "is_file_held": is_held_by_another(recording),
        "tempo_form": TempoForm(initial={"tempo": _tempo_in_use(recording)}, label_suffix=""),
    }
    if not recording.rendition.is_finished:
        return render(request, "recordings/waiting.html", context | _progress(recording))
    if recording.rendition.status == Status.FAILED:
        return render(request, "recordings/failed.html", context)
    context["recognised"] = recognised = recognise(recording.analysis)
    if not recording.holds_sound and may_see_score(request, recording):
        context["score_url"] = reverse("recording-score", args=[recording.pk])
    context["is_public"] = is_public(recording)
    context["advice"] = advice_after_recording(recording.analysis, recognised)
    return render(request, "recordings/result.html", context)


def _progress(recording: Recording) -> dict[str, Any]:
    next_try = recording.rendition.touched + QUIET_FOR
    return {
        "recording": recording,
        "ahead": queued_before(recording),
        "next_try": next_try if next_try > timezone.now() + timedelta(minutes=1) else None,
    }


def _tempo_in_use(recording: Recording) -> int | None:
    return recording.analysis.tempo if hasattr(recording, "analysis") else recording.tempo


def _submit(request: HttpRequest, file: File[bytes]) -> HttpResponse:
    try:
        limit_rate(request, "uploads")
        recording = submit_recording(file, lasting_owner_of(request), excerpt_from(request.POST))
    except UnusableInput as error:
        return telling_when_to_retry(refusal(request, str(error)), error)
    if wants_partial(request):
        return HttpResponseClientRedirect(recording.get_absolute_url())
    return redirect(recording)


def _upload_page(request: HttpRequest, error: str = "", status: int = 200) -> HttpResponse:
    mine = recordings_of(owner_of(request)).prefetch_related(
        "shared_in__teacher", "rendition__studies"
    )
    recordings = [(each, audience_of(each)) for each in mine]
    return render(
        request, "recordings/upload.html", {"recordings": recordings, "error": error}, status=status
    )
