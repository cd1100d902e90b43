"""From a page of Wikimedia Commons or the Internet Archive to its sound, licence and credit."""

import html
import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote, unquote, unquote_plus, urlencode, urlsplit

from django.conf import settings
from django.utils.html import strip_tags

from catalog import web
from catalog.locks import alone
from inference import limits
from inference.errors import UnusableInput

_SMALL_FIRST = (".mp3", ".ogg", ".opus", ".m4a", ".flac", ".wav")


@dataclass(frozen=True)
class Sound:
    url: str
    name: str
    licence: str = ""
    credit: str = ""


def sound_at(url: str) -> Sound:
    """Any other address is taken to be the file itself."""
    parts = urlsplit(url)
    host, path = parts.hostname or "", unquote(parts.path)
    try:
        if re.search(r"(^|\.)wiki[mp]edia\.org$", host) and (name := _commons_name(host, path)):
            return _from_commons(name)
        item = re.fullmatch(r"/(?:details|download)/([^/]+)/?(.*)", parts.path)
        if host.removeprefix("www.") == "archive.org" and item:
            return _from_archive(item[1], unquote_plus(item[2]))
    except (LookupError, TypeError, AttributeError) as error:
        raise web.Unreachable(f"{host} gave an answer that makes no sense.") from error
    if host.removeprefix("www.") == "musopen.org":
        raise UnusableInput(
            "Musopen forbids fetching by programs. Download the file, and upload it."
        )
    return Sound(url, PurePosixPath(path).name or host)


def _commons_name(host: str, path: str) -> str | None:
    is_upload = host.startswith("upload.")
    found = re.fullmatch(
        r"/wikipedia/commons/\w/\w\w/(.+)" if is_upload else r"/wiki/File:(.+)", path
    )
    return found[1] if found else None


def _from_commons(name: str) -> Sound:
    question = {
        "action": "query",
        "format": "json",
        "formatversion": 2,
        "prop": "imageinfo",
        "iiprop": "url|extmetadata",
        "titles": f"File:{name}",
    }
    with alone("Wikimedia Commons"):  # which asks for one request at a time
        (page,) = web.get_json(f"{settings.COMMONS_URL}/w/api.php?{urlencode(question)}")["query"][
            "pages"
        ]
    if "imageinfo" not in page:
        raise web.Refused(404)
    file = page["imageinfo"][0]
    facts = {key: _plain(each["value"]) for key, each in (file.get("extmetadata") or {}).items()}
    credit = facts.get("Attribution") or facts.get("Artist") or facts.get("Credit", "")
    return Sound(file["url"], name.replace("_", " "), facts.get("LicenseShortName", ""), credit)


def _from_archive(item: str, wanted: str) -> Sound:
    record = web.get_json(f"{settings.ARCHIVE_URL}/metadata/{item}")
    if not record.get("files"):
        raise web.Refused(404)
    facts = record["metadata"]
    if not facts.get("licenseurl"):
        raise UnusableInput(
            "This Internet Archive item states no licence, so Gradus does not fetch it."
        )
    files = [PurePosixPath(each["name"]) for each in record["files"]]
    sounds = [
        file
        for file in files
        if file.suffix.lower() in _SMALL_FIRST + limits.MIDI_SUFFIXES and wanted in ("", str(file))
    ]
    tracks = {re.sub(r"_(64kb|vbr)$", "", file.stem) for file in sounds}
    if len(tracks) != 1:
        raise UnusableInput(
            f"This item has {len(tracks)} tracks. Open the one that you mean, and copy its address."
            if tracks
            else "This Internet Archive item has no such recording."
        )
    file = min(
        sounds, key=lambda file: (*_SMALL_FIRST, *limits.MIDI_SUFFIXES).index(file.suffix.lower())
    )
    url = f"{settings.ARCHIVE_URL}/download/{item}/{quote(str(file))}"
    return Sound(url, file.name, _plain(facts["licenseurl"]), _plain(facts.get("creator", "")))


def _plain(value: Any) -> str:
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return " ".join(html.unescape(strip_tags(text)).replace("\0", "").split())[:300]
