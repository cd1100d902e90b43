from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Query, Router, Schema, Status
from ninja.files import UploadedFile

from catalog.plumbing import jobs
from catalog.recordings.uploads import submit_recording
from catalog.takes import answering
from catalog.takes.models import LONGEST_COMMENT, Study, Take, TakeComment
from catalog.takes.outlook import Outlook
from catalog.takes.queries import files_to_choose_from, takes_in
from catalog.takes.references import edition_of, reference_for
from catalog.takes.sending import check_take, send_take
from catalog.takes.studies import begin_with_piece, begin_with_upload
from inference.comparison.result import BarTempo, Spot
from inference.errors import UnusableInput
from inference.limits import MAX_SECONDS
from portal.api.access import MembersRequest
from portal.api.schemas import Page, Text, piece_with_id, spelt_out
from portal.rate_limits import limit_rate
from portal.recordings.sound import sound_response
from portal.takes.access import Viewer

router = Router()

NOT_COMPARED: dict[str, Any] = {
    "is_this_piece": None,
    "summary": "",
    "tempo": None,
    "beat": "",
    "tempos": [],
}


class Against(Schema):
    piece: int | None = Field(None, description="A piece whose `sound` is `whole`.")
    recording: UUID | None = Field(None, description="One of my uploads.")
    study: UUID | None = Field(None, description="As an earlier take, also one of a pupil's.")


@dataclass(frozen=True)
class NamedSpot(Spot):
    """A place to work on."""

    id: str


class CommentIn(Schema):
    at: float = Field(0, ge=0, le=MAX_SECONDS, description="Seconds in the take.")
    text: Text = Field(max_length=LONGEST_COMMENT)


class CommentOut(CommentIn):
    id: int
    created: datetime


class TakeOut(Schema):
    id: UUID
    url: str
    name: str
    created: datetime
    study: UUID = Field(description="The takes of one piece by one player share it.")
    pupil: int | None = Field(description="The player, if that is a pupil of mine.")
    is_new: bool = Field(description="It is a pupil's, and I have neither opened nor answered it.")
    recording: UUID | None = Field(description="The reference, if that is one of my uploads.")
    status: Annotated[jobs.Status, spelt_out(jobs.Status)]
    progress: float
    error: str = Field(description="Why it failed, waits, or was not compared.")
    is_this_piece: bool | None = Field(description="Null until it is compared.")
    summary: str
    tempo: float | None = Field(description="Beats a minute, with stops left out.")
    beat: str = Field(description="Such as `crotchet`. Empty if it is guessed from the notes.")
    tempos: list[BarTempo]
    spots: list[NamedSpot] = Field(description="The places to work on, but for any dismissed.")
    dismissed: list[NamedSpot]
    comments: list[CommentOut]


def _described(outlook: Outlook) -> dict[str, Any]:
    take, reference = outlook.take, outlook.reference
    status, error = take.status, take.error
    if outlook.is_waiting:
        status = jobs.Status.QUEUED if take.is_finished else status
    elif status == jobs.Status.DONE and not take.comparison:
        if outlook.reference_error:
            status = jobs.Status.FAILED
        cause = outlook.reference_error
        error = f"The reference could not be read. {cause}" if cause else "It has no reference."
    found = None if outlook.is_waiting else take.comparison

    return {
        **{name: getattr(take, name) for name in ("id", "name", "created", "progress", "is_new")},
        **{name: getattr(found, name, otherwise) for name, otherwise in NOT_COMPARED.items()},
        "url": take.get_absolute_url(),
        "study": take.study_id,
        "recording": reference.recording_id if reference else None,
        "status": status,
        "error": error,
        "pupil": take.study.pupil_id,
        "spots": _named(take.spots) if found else [],
        "dismissed": _named(take.dismissed) if found else [],
        "comments": list(take.comments.all()),
    }


def _named(spots: list[Spot]) -> list[NamedSpot]:
    return [NamedSpot(**vars(spot), id=answering.name_of(spot)) for spot in spots]


def _study_for(request: MembersRequest, against: Against, file: UploadedFile | None) -> Study:
    named = (file, against.piece, against.recording, against.study)
    if sum(each is not None for each in named) != 1:
        raise UnusableInput("Give exactly one of reference, piece, recording and study.")
    if against.study:
        return Viewer.of(request).study(against.study)
    if against.piece is not None:
        piece = piece_with_id(against.piece, request)
        if not edition_of(piece):
            raise UnusableInput("Gradus has no edition of this piece. Send a reference instead.")
        return begin_with_piece(request.user, piece)
    if file is None:
        upload = get_object_or_404(files_to_choose_from(request.user), pk=against.recording)
    else:
        upload = submit_recording(file, request.user)
    return begin_with_upload(request.user, upload.rendition)


def _take(request: MembersRequest, id: UUID) -> Take:
    return Viewer.of(request).take(id)


@router.post("", response={202: TakeOut}, summary="Set audio or MIDI against a reference")
def send(
    request: MembersRequest,
    file: File[UploadedFile],
    against: Form[Against],
    reference: File[UploadedFile | None] = None,
) -> Status[Any]:
    """`reference` is a score, a MIDI file or a recording. It is kept as one of my uploads."""
    limit_rate(request, "uploads")
    check_take(file)  # before a reference is stored for it
    take = send_take(_study_for(request, against, reference), file)
    return Status(202, _described(Outlook.of(take)))


@router.get("", response=list[TakeOut], summary="My takes and my pupils', the latest first")
def takes(request: MembersRequest, page: Query[Page]) -> list[dict[str, Any]]:
    listed = list(takes_in(Viewer.of(request).studies)[page.rows])
    references = {study: reference_for(study) for study in {take.study for take in listed}}
    return [_described(Outlook(take, references[take.study])) for take in listed]


@router.get("/{id}", response=TakeOut, summary="Poll until it is neither queued nor working")
def take(request: MembersRequest, id: UUID) -> dict[str, Any]:
    return _described(Outlook.brought_up_to_date(_take(request, id)))


@router.get("/{id}/file", summary="Download it as it was sent")
def download_take(request: MembersRequest, id: UUID) -> HttpResponseBase:
    stored = _take(request, id)
    return sound_response(request, stored.file.name, stored.name)


@router.delete("/{id}", response={204: None}, summary="Delete it, with its file and its comments")
def delete_take(request: MembersRequest, id: UUID) -> None:
    _take(request, id).delete()


@router.post("/{id}/comments", response={201: CommentOut}, summary="Comment at a moment of it")
def add_comment(request: MembersRequest, id: UUID, said: CommentIn) -> Status[TakeComment]:
    return Status(201, answering.add_comment(_take(request, id), said.at, said.text))


@router.delete("/{id}/comments/{int:comment_id}", response={204: None}, summary="Remove a comment")
def remove_comment(request: MembersRequest, id: UUID, comment_id: int) -> None:
    get_object_or_404(_take(request, id).comments, pk=comment_id).delete()


@router.put("/{id}/dismissed/{spot}", response={204: None}, summary="Dismiss a spot, by its id")
def dismiss_spot(request: MembersRequest, id: UUID, spot: str) -> None:
    about = _take(request, id)
    answering.dismiss_spot(about, answering.spot_named(about, spot))


@router.delete("/{id}/dismissed/{spot}", response={204: None}, summary="Bring a spot back")
def restore_spot(request: MembersRequest, id: UUID, spot: str) -> None:
    about = _take(request, id)
    answering.restore_spot(about, answering.spot_named(about, spot))
