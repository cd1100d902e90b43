"""What the buttons of a take's page play: the take and its reference, as sound or as notes."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponseBase, JsonResponse
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from catalog.takes.references import reference_for
from inference.notes import Notes
from portal.listening.notes import notes_response, whole_response
from portal.recordings.sound import sound_response
from portal.takes.access import Viewer, for_viewers


@require_safe
@for_viewers
def of_take(request: HttpRequest, viewer: Viewer, id: UUID) -> HttpResponseBase:
    """The mp3 once there is one. With `?original`, or before that, the file as it came."""
    take = viewer.take(id)
    if take.sound and "original" not in request.GET:
        return sound_response(request, take.sound.name, "Take.mp3")
    return sound_response(request, take.file.name, take.name)


@gzip_page
@require_safe
@for_viewers
def notes_of_take(request: HttpRequest, viewer: Viewer, id: UUID) -> JsonResponse:
    if not (notes := viewer.take(id).pedalled):
        raise Http404
    return whole_response(Notes.from_bytes(bytes(notes)))


@require_safe
@for_viewers
def of_reference(request: HttpRequest, viewer: Viewer, id: UUID) -> HttpResponseBase:
    reference = reference_for(viewer.study(id))
    if not (reference and reference.recording and reference.transcriber):
        raise Http404
    return sound_response(request, reference.file.name, reference.recording.name)


@gzip_page
@require_safe
@for_viewers
def notes_of_reference(request: HttpRequest, viewer: Viewer, id: UUID) -> JsonResponse:
    return notes_response(reference_for(viewer.study(id)))
