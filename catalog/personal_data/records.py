"""A student's record in an export, whether it is a member's own or a pupil's."""

import json
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet

from catalog.paths.models import SavedPath
from catalog.paths.steps import steps_of
from catalog.students.models import RepertoireEntry, Student
from catalog.students.tastes import TASTES
from catalog.studio.models import Tick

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
