"""Putting a user's stored files into a zip file."""

import re
import zipfile

from django.db.models.fields.files import FieldFile


def suffix_of(name: str) -> str:
    """As `.mp3`, or nothing. No other part of a name that a user gave is safe in a path."""
    found = re.search(r"\.[a-z0-9]{1,8}$", name.lower())
    return found[0] if found else ""


def write_stored(archive: zipfile.ZipFile, file: FieldFile, name: str) -> str | None:
    """Returns the name, or None if the file is gone from storage."""
    if not (file.name and file.storage.exists(file.name)):
        return None
    with file.open("rb") as stored, archive.open(name, "w") as copy:
        copy.writelines(stored.chunks())
    return name
