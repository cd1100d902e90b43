"""All that Gradus holds about a user, as a zip file."""

import zipfile
from typing import IO, Any

from django.db.models import F, QuerySet

from catalog.accounts.models import User
from catalog.curricula.plan import Plan
from catalog.lessons.export import lesson_facts
from catalog.lists.pending import unfinished_lists
from catalog.naming.identity import slug
from catalog.personal_data.pupils import write_pupil
from catalog.personal_data.records import (
    PIECE,
    as_json,
    record_facts,
    reference_facts,
    write_plan,
    write_recording,
)
from catalog.plumbing.archives import suffix_of
from catalog.recordings.uploads import recordings_of
from catalog.students.models import Student
from catalog.studio.models import Pupil
from catalog.takes.export import write_takes


def export_account(user: User, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        takes = write_takes(archive, user.studies.all(), "takes")
        lessons = [_as_a_pupil(archive, each) for each in user.teachers.select_related("teacher")]
        references = reference_facts(user.studies.all())
        facts = _facts(user) | {"takes": takes, "references": references, "lessons": lessons}
        archive.writestr("account.json", as_json(facts))
        for pupil in user.pupils.select_related("account", "book"):
            write_pupil(archive, pupil, f"pupils/{slug(pupil.name)[:60]}-{pupil.pk}/")
        for curriculum in user.curricula.all():
            write_plan(archive, Plan.of(curriculum))
        for pending in unfinished_lists(user):
            name = f"lists/{pending.pk}{suffix_of(pending.file_name or '.txt')}"
            archive.writestr(name, bytes(pending.content))
        for recording in recordings_of(user):
            write_recording(archive, recording)


def _facts(user: User) -> dict[str, Any]:
    tables: dict[str, QuerySet[Any, Any]] = {
        "account": User.objects.filter(pk=user.pk).values(
            "username", "email", "board", "date_joined", "last_login"
        ),
        "recordings": user.recording_set.values(
            *("id", "name", "url", "created", "start", "end"),
            *("piece__key", "offered_to__key"),
            *("analysis__level", "analysis__low", "analysis__high", "analysis__explanation"),
            *("analysis__tempo", "analysis__tempo_word"),
            **{name: F(f"rendition__{name}") for name in ("status", "error", "licence", "credit")},
        ),
        "videos": user.video_set.values(*PIECE, "video_id", "start"),
        "edits": user.edit_set.values(*PIECE, "changes", "reason", "created"),
        "corrections": user.corrections.values(*PIECE, "changes", "reason", "status", "created"),
        "votes": user.votes.values("correction", "approves"),
        "comments": user.comments.values("correction", "text", "created"),
        "opinions": user.opinions.values(*PIECE, "level"),
        "reports": user.reports.values("page", "reason", "created"),
        "pupils": user.pupils.values("name", "account__username", "assignments__curriculum__title"),
        "teachers": user.teachers.values("teacher__username", "assignments__curriculum__title"),
    }
    record = record_facts(Student.objects.filter(user=user))
    return {name: list(rows) for name, rows in tables.items()} | record


def _as_a_pupil(archive: zipfile.ZipFile, pupil: Pupil) -> dict[str, Any]:
    """What went home from a teacher's record that the user has joined."""
    folder = f"lessons/{pupil.pk}"
    return {
        "teacher": pupil.teachers_name,
        "lessons": lesson_facts(pupil, for_teacher=False),
        "takes": write_takes(archive, pupil.studies.all(), folder, for_teacher=False),
    }
