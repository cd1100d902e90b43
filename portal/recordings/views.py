from contextlib import suppress
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.core.files import File
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from catalog.analyses.models import Analysis
from catalog.recommendations.after import next_after_recording
from catalog.recommendations.nearest import recognise
from catalog.recordings.jobs import queued_before
from catalog.recordings.models import Recording
from catalog.recordings.uploads import (
    give_tempo,
    offer_recording,
    recordings_of,
    submit_excerpt,
    submit_recording,
)
from inference.errors import UnusableInput
from inference.notes import Notes
from portal.accounts.ownership import lasting_owner_of, owner_of
from portal.htmx import wants_partial
from portal.outages import refusal_for_a_program
from portal.rate_limits import spend_for, telling_when_to_retry
from portal.recordings.access import own_recording, visible_recording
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
    if not recording.is_finished:
        template = "_progress" if wants_partial(request) else "waiting"
        context = {"recording": recording, "ahead": queued_before(recording)}
        return render(request, f"recordings/{template}.html", context)
    if wants_partial(request):
        return HttpResponseClientRefresh()
    if recording.status == Recording.Status.NEEDS_TEMPO:
        return _ask_for_tempo(request, recording, TempoForm(label_suffix=""))
    if recording.status == Recording.Status.FAILED:
        return render(request, "recordings/failed.html", {"recording": recording})
    recognised = recording.piece or recognise(recording.analysis)
    suggestions = next_after_recording(recording.analysis, recognised)
    context = {
        "recording": recording,
        "is_own": recording.user_id == request.user.pk,
        "has_sound": bool(recording.file and recording.analysis.transcriber),
        "recognised": recognised,
        "suggestions": suggestions,
    }
    return render(request, "recordings/result.html", context)


@cache_control(private=True, no_cache=True)
@require_safe
def sound(request: HttpRequest, id: UUID) -> HttpResponseBase:
    if name := visible_recording(request, id).file.name:
        with suppress(FileNotFoundError):
            return sound_response(request, name)
    raise Http404


@cache_control(private=True, no_cache=True)
@require_safe
def notes(request: HttpRequest, id: UUID) -> JsonResponse:
    return notes_response(getattr(visible_recording(request, id), "analysis", None))


def notes_response(analysis: Analysis | None) -> JsonResponse:
    if analysis is None or analysis.notes is None:
        raise Http404
    heard = Notes.from_bytes(bytes(analysis.notes))
    return JsonResponse({name: column.round(3).tolist() for name, column in vars(heard).items()})


@require_POST
def excerpt(request: HttpRequest, id: UUID) -> HttpResponse:
    recording, form = own_recording(request, id), TempoForm(request.POST)
    tempo = form.cleaned_data["tempo"] if form.is_valid() else None
    try:
        spend_for(request, "uploads")
        return redirect(
            submit_excerpt(recording, owner_of(request), excerpt_from(request.POST), tempo)
        )
    except UnusableInput as error:
        messages.error(request, str(error))
        return redirect(recording)


@require_POST
def tempo(request: HttpRequest, id: UUID) -> HttpResponse:
    recording, form = own_recording(request, id), TempoForm(request.POST, label_suffix="")
    if not form.is_valid():
        return _ask_for_tempo(request, recording, form)
    give_tempo(recording, form.cleaned_data["tempo"])
    return redirect(recording)


@require_POST
def withdraw(request: HttpRequest, id: UUID) -> HttpResponse:
    recording = own_recording(request, id)
    offer_recording(recording, None)
    messages.info(request, "The recording is private again.")
    return redirect(recording)


@require_POST
def delete(request: HttpRequest, id: UUID) -> HttpResponse:
    own_recording(request, id).delete()
    messages.info(request, "The recording and its result are deleted.")
    return redirect("grade")


def refusal(request: HttpRequest, reason: str, status: int = 400) -> HttpResponse:
    return refusal_for_a_program(request, reason, status) or _upload_page(request, reason, status)


def _ask_for_tempo(request: HttpRequest, recording: Recording, form: TempoForm) -> HttpResponse:
    return render(request, "recordings/needs_tempo.html", {"recording": recording, "form": form})


def _submit(request: HttpRequest, file: File[bytes]) -> HttpResponse:
    try:
        spend_for(request, "uploads")
        recording = submit_recording(file, lasting_owner_of(request), excerpt_from(request.POST))
    except UnusableInput as error:
        return telling_when_to_retry(refusal(request, str(error)), error)
    if wants_partial(request):
        return HttpResponseClientRedirect(recording.get_absolute_url())
    return redirect(recording)


def _upload_page(request: HttpRequest, error: str = "", status: int = 200) -> HttpResponse:
    recordings = (
        recordings_of(owner_of(request)).select_related("analysis").defer("analysis__notes")
    )
    return render(
        request, "recordings/upload.html", {"recordings": recordings, "error": error}, status=status
    )
