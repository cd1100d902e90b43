"""The parts of an export that are the same for a member and for a pupil."""

import json
import zipfile
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import F, QuerySet

from catalog.curricula.plan import Plan
from catalog.curricula.sheets import curriculum_rows
from catalog.naming.identity import slug
from catalog.paths.models import SavedPath
from catalog.paths.steps import steps_of
from catalog.plumbing.archives import suffix_of, write_stored
from catalog.recordings.models import Recording
from catalog.sheets.writing import write_csv
from catalog.students.models import RepertoireEntry, Student
from catalog.students.tastes import TASTES
from catalog.studio.models import Tick
from catalog.takes.models import Study

PIECE = ("piece__key", "piece__composer__name", "piece__title", "piece__catalogue")


def as_json(facts: dict[str, Any]) -> str:
    return json.dumps(facts, cls=DjangoJSONEncoder, indent=1, ensure_ascii=False)


def record_facts(student: QuerySet[Student]) -> dict[str, Any]:
    """`student` finds one, or none if nothing was ever said."""
    tables: dict[str, QuerySet[Any, Any]] = {
        "preferences": student.values(
            "stated_level", "stated_grade", "span", "avoids_famous", *TASTES
        ),
        "books": student.filter(books__isnull=False).values("books__key", "books__title"),
        "excluded_composers": student.filter(excluded__isnull=False).values("excluded__name"),
        "repertoire": RepertoireEntry.objects.filter(student__in=student).values(
            *PIECE, "status", "feel", "since"
        ),
        "ticks": Tick.objects.filter(student__in=student).values("item__composer", "item__title"),
    }
    paths = [
        {"goal": path.goal.key, "steps": [piece.key for piece in steps_of(path)]}
        for path in SavedPath.objects.filter(student__in=student)
    ]
    return {name: list(rows) for name, rows in tables.items()} | {"paths": paths}


def reference_facts(studies: QuerySet[Study]) -> list[Any]:
    """Which upload is the reference of what. `recording` is its file's name, under recordings/."""
    brought = studies.filter(chosen__recording__isnull=False)
    about = {"recording": F("chosen__recording"), "name": F("chosen__recording__name")}
    return list(brought.values("piece__key", "title", **about))


def write_recording(archive: zipfile.ZipFile, recording: Recording) -> None:
    name = f"recordings/{recording.pk}{suffix_of(recording.name)}"
    write_stored(archive, recording.rendition.file, name)


def write_plan(archive: zipfile.ZipFile, plan: Plan) -> None:
    name = f"curricula/{slug(plan.curriculum.title)[:60]}-{plan.curriculum.pk}.csv"
    archive.writestr(name, write_csv(curriculum_rows(plan)))
