from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Query, Router, Schema, Status
from ninja.files import UploadedFile

from catalog.analyses.models import Analysis
from catalog.analyses.techniques import Mark, marks_of
from catalog.plumbing import jobs
from catalog.recommendations.after import advice_after_recording
from catalog.recordings.models import Recording
from catalog.recordings.uploads import change_tempo, recordings_of, submit_recording
from catalog.search.recognition import recognise
from inference.errors import UnusableInput
from inference.limits import FASTEST_TEMPO, SLOWEST_TEMPO
from inference.techniques.findings import Technique
from portal.api.access import MembersRequest
from portal.api.schemas import (
    Page,
    PieceOut,
    Suggested,
    TechniqueOut,
    described,
    spelt_out,
    suggested,
)
from portal.rate_limits import limit_rate
from portal.recordings.forms import excerpt_from
from portal.recordings.sound import sound_response

router = Router()


class Tempo(Schema):
    tempo: int | None = Field(
        None,
        ge=SLOWEST_TEMPO,
        le=FASTEST_TEMPO,
        description="Quarter notes a minute, for a score with no metronome mark. "
        "Without it, Gradus assumes one.",
    )


class Submission(Tempo):
    start: str = Field("", description="As 1:30, or in seconds.")
    end: str = ""


class AnalysisOut(Schema):
    level: float
    low: int = Field(description="With `high`, the 80% range.")
    high: int
    seconds: float
    flags: list[str] = Field(validation_alias="doubts", description="Reasons for doubt.")
    tempo: int | None = Field(
        description="Quarter notes a minute: assumed if `flags` has `tempo_assumed`, else given. "
        "Null where the file has its own."
    )
    tempo_word: str = Field(
        description="The score's word that an assumed tempo went by. Empty for a moderate one."
    )
    techniques: list[Technique] = Field(description="The most marked first.")
    technique_details: list[TechniqueOut]

    @staticmethod
    def resolve_techniques(analysis: Analysis) -> list[Technique]:
        return [finding.name for finding in analysis.findings.techniques]

    @staticmethod
    def resolve_technique_details(analysis: Analysis) -> list[Mark]:
        return marks_of(analysis.findings.techniques, {})


class RecordingOut(Schema):
    id: UUID
    name: str
    created: datetime
    status: Annotated[jobs.Status, spelt_out(jobs.Status)] = Field(
        validation_alias="rendition.status"
    )
    progress: float = Field(validation_alias="rendition.progress")
    error: str = Field(
        validation_alias="rendition.error",
        description="Why it failed; if queued, why it waits; if done, why the tempo last asked "
        "for failed and the former result stands.",
    )
    analysis: AnalysisOut | None = None


class RecognisedOut(PieceOut):
    is_part: bool = Field(description="Whether the recording holds only a part of the piece.")


class RecordingInFull(RecordingOut):
    recognised: RecognisedOut | None = Field(description="The catalogue's piece that it is of.")

    @staticmethod
    def resolve_recognised(recording: Recording) -> dict[str, Any] | None:
        found = recognise(recording.analysis) if hasattr(recording, "analysis") else None
        return described(found.piece) | {"is_part": found.is_part} if found else None


def _theirs(request: MembersRequest) -> QuerySet[Recording]:
    return recordings_of(request.user)


@router.post("", response={202: RecordingOut}, summary="Submit audio, MIDI, MusicXML or kern")
def submit(request: MembersRequest, file: File[UploadedFile], how: Form[Submission]) -> Status[Any]:
    limit_rate(request, "uploads")
    return Status(202, submit_recording(file, request.user, excerpt_from(how.dict()), how.tempo))


@router.get("", response=list[RecordingOut], summary="My recordings, the latest first")
def recordings(request: MembersRequest, page: Query[Page]) -> QuerySet[Recording]:
    return _theirs(request)[page.rows]


@router.get(
    "/{id}", response=RecordingInFull, summary="Poll until it is neither queued nor working"
)
def recording(request: MembersRequest, id: UUID) -> Recording:
    return get_object_or_404(_theirs(request), pk=id)


@router.get("/{id}/file", summary="Download it as it was uploaded, graded or not")
def download(request: MembersRequest, id: UUID) -> HttpResponseBase:
    stored = recording(request, id)
    return sound_response(request, stored.rendition.file.name, stored.name)


@router.put("/{id}/tempo", response={202: RecordingOut}, summary="Grade a score at another tempo")
def set_tempo(request: MembersRequest, id: UUID, wanted: Tempo) -> Status[Any]:
    score = recording(request, id)
    limit_rate(request, "uploads")
    change_tempo(score, wanted.tempo)
    return Status(202, recording(request, id))


@router.get("/{id}/next", response=Suggested, summary="What to play after it")
def next_after(request: MembersRequest, id: UUID) -> dict[str, Any]:
    graded = recording(request, id)
    if not hasattr(graded, "analysis"):
        raise UnusableInput("This recording has no level.")
    return suggested(advice_after_recording(graded.analysis, recognise(graded.analysis)))


@router.delete("/{id}", response={204: None}, summary="Delete it, with its file and its result")
def delete_recording(request: MembersRequest, id: UUID) -> None:
    recording(request, id).delete()
