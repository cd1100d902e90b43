"""A pupil's lessons, for an export. The link for home is a secret, and is left out."""

from typing import Any

from catalog.lessons.models import LessonEntry
from catalog.lessons.reading import lessons_of
from catalog.studio.models import Pupil


def lesson_facts(pupil: Pupil, *, for_teacher: bool = True) -> list[dict[str, Any]]:
    """The latest first. A pupil's own export has what went home, without the private notes."""
    return [
        {
            "day": lesson.day,
            "note": lesson.note,
            **({"private_note": lesson.private_note} if for_teacher else {}),
            "entries": [_entry_facts(entry) for entry in lesson.entries.all()],
        }
        for lesson in lessons_of(pupil)
    ]


def _entry_facts(entry: LessonEntry) -> dict[str, Any]:
    work = entry.work
    said = {name: getattr(entry, name) for name in ("outcome", "bars", "hands", "tempo", "note")}
    named = {"title": work.title, "is_a_book": work.is_a_book}
    return {"piece": work.piece.key if work.piece else None} | named | said
