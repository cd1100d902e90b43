"""All that a teacher keeps about a pupil. What a joined account shares is its own."""

import zipfile
from typing import IO

from catalog.curricula.plan import Plan
from catalog.lessons.export import lesson_facts
from catalog.personal_data.records import (
    as_json,
    record_facts,
    reference_facts,
    write_plan,
    write_recording,
)
from catalog.recordings.uploads import recordings_of
from catalog.students.models import Student
from catalog.studio.models import Pupil
from catalog.takes.export import write_takes


def export_pupil(pupil: Pupil, file: IO[bytes]) -> None:
    """Writes a zip file of the record, with its curricula and the references that were brought."""
    with zipfile.ZipFile(file, "w") as archive:
        write_pupil(archive, pupil, "")
        for assignment in pupil.assignments.select_related("curriculum"):
            write_plan(archive, Plan.as_read_by(None, assignment.curriculum))
        references = pupil.studies.values("chosen__recording")
        for recording in recordings_of(pupil.teacher).filter(pk__in=references):
            write_recording(archive, recording)


def write_pupil(archive: zipfile.ZipFile, pupil: Pupil, folder: str) -> None:
    facts = {
        "name": pupil.name,
        "grade": pupil.grade,
        "book": pupil.book and pupil.book.title,
        "exam_date": pupil.exam_date,
        "is_archived": pupil.is_archived,
        "added": pupil.created,
        "account": pupil.account and pupil.account.username,
        "curricula": list(pupil.assignments.values_list("curriculum__title", flat=True)),
        **record_facts(Student.objects.filter(pupil=pupil)),
        "lessons": lesson_facts(pupil),
        "takes": write_takes(archive, pupil.studies.all(), f"{folder}takes"),
        "references": reference_facts(pupil.studies.all()),
    }
    archive.writestr(f"{folder}pupil.json", as_json(facts))
