"""All that a teacher keeps about a pupil. What a joined account shares is its own."""

import zipfile
from typing import IO

from catalog.curricula.plan import Plan
from catalog.curricula.sheets import curriculum_rows
from catalog.lessons.export import lesson_facts
from catalog.naming.identity import slug
from catalog.personal_data.records import as_json, record_facts
from catalog.sheets.writing import write_csv
from catalog.students.models import Student
from catalog.studio.models import Pupil
from catalog.takes.export import write_takes


def export_pupil(pupil: Pupil, file: IO[bytes]) -> None:
    """Writes a zip file of the record, with the curricula that are assigned."""
    with zipfile.ZipFile(file, "w") as archive:
        write_pupil(archive, pupil, "")
        for assignment in pupil.assignments.select_related("curriculum"):
            plan = Plan.as_read_by(None, assignment.curriculum)
            name = f"curricula/{slug(plan.curriculum.title)[:60]}-{plan.curriculum.pk}.csv"
            archive.writestr(name, write_csv(curriculum_rows(plan)))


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
    }
    archive.writestr(f"{folder}pupil.json", as_json(facts))
