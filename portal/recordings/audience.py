"""Who can see a recording, in the words that every page uses."""

from django.utils.text import get_text_list

from catalog.editing.choosing import public_analyses
from catalog.plumbing.jobs import Status
from catalog.recordings.models import Recording


def is_public(recording: Recording) -> bool:
    """Whether a piece's page lists it. One that waits for review, or is hidden, is only offered."""
    piece = recording.offered_to
    return bool(piece and public_analyses([piece]).filter(recording=recording).exists())


def audience_of(recording: Recording) -> str:
    """Returns a phrase such as “private” or “shared with clara”."""
    teachers = sorted(pupil.teachers_name for pupil in recording.shared_in.all())
    ways = [f"shared with {get_text_list(teachers, 'and')}"] if teachers else []
    if pupils := {study.pupil_id for study in recording.rendition.studies.all()} - {None}:
        ways.append(f"a reference that {len(pupils)} of your pupils can open")
    if is_public(recording):
        ways.append(f"its {'address, ' if recording.public_url else ''}level and notes are public")
    elif recording.offered_to_id and recording.rendition.status != Status.FAILED:
        ways.append("offered to the catalogue")
    return "; ".join(ways) or "private"
