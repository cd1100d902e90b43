"""Catalogue numbers in any spelling: "op. 10,4", "Opus 10 nr 4", "BWV Anh II 116", "Hob XVl36"."""

import re
from dataclasses import dataclass

_LABELS = {
    "op": "Op.",
    "bwv": "BWV",
    "k": "K.",
    "d": "D.",
    "hob": "Hob.",
    "woo": "WoO",
    "anh": "Anh.",
    "hwv": "HWV",
    "s": "S.",
    "sz": "Sz.",
    "wq": "Wq.",
    "b": "B.",
    "l": "L.",
    "h": "H.",
    "m": "M.",
    "z": "Z.",
    "bb": "BB",
    "ct": "CT",
    "kk": "KK",
    "fk": "Fk",
    "fp": "FP",
    "twv": "TWV",
}
_OTHER_LABELS = {"opus": "op", "0p": "op", "kv": "k", "kp": "k", "anhang": "anh", "hoboken": "hob"}
_ITEM = (
    r"(?:\s*,?\s*(?:no|nr|n°|№|#|number)\.?\s*|\s*/\s*|,\(?|(?<=\d[a-z]))"
    r"(?P<item>\d{1,3})\)?(?!\d|st|nd|rd|th)"
)
_NUMBER = re.compile(
    r"(?i)(?<![a-z'’])(?:"
    r"(?P<hob>hob(?:oken)?)\.?\s*(?P<group>[xvil]+|\d\d(?=\D))[\s:./-]*(?:no\.? ?)?(?P<work>\d+)"
    r"|twv\.?\s*(?P<twv>\d\d)[\s:]*(?P<twv_work>\d+)"
    r"|(?P<kk>kk)\.?\s*(?P<kk_group>[ivx]+[a-c]?)[\s,/]*(?:no\.?\s*)?(?P<kk_work>\d+)"
    r"|(?P<appendix>bwv\.?\s*anh(?:ang)?\.?\s*(?:i{2,3}\b)?)\s*(?P<appended>\d+[a-z]?\b)"
    rf"|(?P<label>{'|'.join(sorted([*_LABELS, *_OTHER_LABELS], key=len, reverse=True))})"
    r"\s?\.?\s*(?:post(?:h|humous)?\.?\s*)?"
    r"(?P<number>\d+(?:(?P<letter>(?-i:[a-z]))(?P=letter)?(?![a-z]))?)(?!(?<=\d)\d|st\b|nd\b|rd\b|th\b)"
    rf")(?:{_ITEM})?"
)
_GROUPS = {"16": "XVI", "17": "XVII"}
_ANNA_MAGDALENA = range(113, 133)  # as plain BWV numbers these are cantatas


@dataclass(frozen=True)
class Number:
    scheme: str
    work: str
    item: int | None = None

    def __str__(self) -> str:
        return f"{_LABELS[self.scheme]} {self.work}" + (f" No. {self.item}" if self.item else "")


def find_numbers(text: str) -> tuple[list[Number], str]:
    """The catalogue numbers in a text, and the text without them."""
    return [_number(found) for found in _NUMBER.finditer(text)], _NUMBER.sub(" ", text)


def _number(found: re.Match[str]) -> Number:
    item = int(found["item"]) if found["item"] else None
    if found["hob"]:
        group = found["group"].upper().replace("L", "I")
        return Number("hob", f"{_GROUPS.get(group, group)}:{found['work']}", item)
    if found["twv"]:
        return Number("twv", f"{found['twv']}:{found['twv_work']}", item)
    if found["kk"]:
        return Number("kk", f"{found['kk_group']}/{found['kk_work']}", item)
    if found["appendix"]:
        return Number("bwv", f"Anh. {found['appended']}", item)
    label, work = found["label"].lower(), found["number"].lower()
    scheme = _OTHER_LABELS.get(label, label)
    if scheme in ("bwv", "anh") and work.isdigit() and int(work) in _ANNA_MAGDALENA:
        return Number("bwv", f"Anh. {work}", item)
    return Number("k" if scheme == "kk" else scheme, work, item)
