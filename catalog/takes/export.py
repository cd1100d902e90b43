"""Takes for an export: their files as they came, what was found, and what was said."""

import zipfile
from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet

from catalog.plumbing.archives import suffix_of, write_stored
from catalog.takes.models import Study, Take
from catalog.takes.queries import takes_in


def write_takes(
    archive: zipfile.ZipFile, studies: QuerySet[Study], folder: str, *, for_teacher: bool = True
) -> list[dict[str, Any]]:
    """Writes each take's file into the folder, and returns their facts, the latest first.

    A pupil's own export has what they see, without the dismissed spots.
    """
    return [
        _facts(take, for_teacher) | {"file": _write_file(archive, take, folder)}
        for take in takes_in(studies)
    ]


def _write_file(archive: zipfile.ZipFile, take: Take, folder: str) -> str | None:
    name = f"{folder}/{take.created:%Y-%m-%d}-{take.pk}{suffix_of(take.name)}"
    return write_stored(archive, take.file, name)


def _facts(take: Take, for_teacher: bool) -> dict[str, Any]:
    study, found = take.study, take.comparison
    return {
        "piece": study.piece.key if study.piece else None,
        "title": str(study),
        **{name: getattr(take, name) for name in ("name", "created", "set_tempo", "error")},
        **{name: getattr(found, name, None) for name in ("summary", "bars", "tempo")},
        "spots": [asdict(spot) for spot in take.spots],
        **({"dismissed": [asdict(spot) for spot in take.dismissed]} if for_teacher else {}),
        "comments": [
            {"at": each.at, "text": each.text, "created": each.created}
            for each in take.comments.all()
        ],
    }
