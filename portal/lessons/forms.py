"""The one form in which a lesson is written up. Each piece on the page is a form within it."""

import re
from dataclasses import replace
from datetime import date
from typing import Any, Self

from django import forms
from django.http import QueryDict

from catalog.curricula.models import Item
from catalog.lessons import models
from catalog.lessons.models import Hands, Lesson, Outcome
from catalog.lessons.suggesting import Offer
from catalog.lessons.writing import Line, WriteUp, check_day
from catalog.pieces.models import Piece
from catalog.pieces.queries import pieces_by_id
from catalog.search.query import MAX_QUERY_LENGTH
from catalog.studio.models import Pupil
from inference import limits
from inference.errors import UnusableInput

# The parts of the page: in the lesson already, offered, found by a search, in the teacher's words.
SET, SUGGESTED, FOUND, OWN = PARTS = ("set", "suggested", "found", "own")
_ROW = re.compile(rf"({'|'.join(PARTS)})\d{{1,19}}")


class NoteField(forms.CharField):
    """Counts a line break once, as the browser's own limit does."""

    def __init__(self, label: str, longest: int, rows: int) -> None:
        widget = forms.Textarea({"rows": rows})
        super().__init__(label=label, max_length=longest, required=False, widget=widget)

    def to_python(self, value: Any) -> str:
        return str(super().to_python(value)).replace("\r\n", "\n")


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")

    def validate(self, value: date) -> None:
        super().validate(value)
        try:
            check_day(value)
        except UnusableInput as error:
            raise forms.ValidationError(str(error)) from None


def _hidden_id() -> forms.IntegerField:
    return forms.IntegerField(
        min_value=1, max_value=2**63 - 1, required=False, widget=forms.HiddenInput
    )


def _id_in(hidden: forms.BoundField) -> int:
    """The id that a hidden field holds, or else 0, whatever faults its form has."""
    try:
        return hidden.field.clean(hidden.value()) or 0
    except forms.ValidationError:
        return 0


class Row(forms.Form):
    """One piece or exercise. Its prefix names its part of the page."""

    work_id, piece_id, item_id = _hidden_id(), _hidden_id(), _hidden_id()
    title = forms.CharField(max_length=models.LONGEST_TITLE, required=False)
    reason = forms.CharField(required=False, widget=forms.HiddenInput)
    is_a_book = forms.BooleanField(required=False, widget=forms.HiddenInput)
    taken = forms.BooleanField(required=False)
    learned = forms.BooleanField(required=False)
    aside = forms.BooleanField(required=False)
    removed = forms.BooleanField(required=False)
    bars = forms.CharField(max_length=models.LONGEST_BARS, required=False)
    hands = forms.ChoiceField(
        choices=[("", ""), *((each, each.capitalize()) for each in Hands.values)], required=False
    )
    tempo = forms.IntegerField(
        label="Metronome",
        min_value=limits.SLOWEST_TEMPO,
        max_value=limits.FASTEST_TEMPO,
        required=False,
        widget=forms.NumberInput({"inputmode": "numeric"}),
    )
    note = NoteField("Note", models.LONGEST_ENTRY_NOTE, rows=1)

    piece: Piece | None = None
    item: Item | None = None

    @classmethod
    def of(cls, prefix: str, line: Line, reason: str = "") -> Self:
        initial = vars(line) | {
            "title": line.name,
            "piece_id": line.piece and line.piece.pk,
            "item_id": line.item and line.item.pk,
            "reason": reason,
            "learned": line.outcome == Outcome.LEARNED,
            "aside": line.outcome == Outcome.ASIDE,
        }
        row = cls(prefix=prefix, initial=initial)
        row.piece, row.item = line.piece, line.item
        return row

    @property
    def part(self) -> str:
        return str(self.prefix).rstrip("0123456789")

    @property
    def is_chosen(self) -> bool:
        """Whether it belongs in the lesson."""
        if self.part == SET:
            return not self["removed"].value()
        if self.part == OWN:
            return any(str(self[name].value() or "").strip() for name in ("title", "bars", "note"))
        return bool(self["taken"].value())

    @property
    def work(self) -> int:
        return _id_in(self["work_id"])

    @property
    def has_pages(self) -> bool:
        return bool(self.fields["is_a_book"].to_python(self["is_a_book"].value()))

    def has_changed(self) -> bool:
        """With `empty_permitted`, this spares a row that is not chosen from being checked."""
        return self.is_chosen

    def clean_title(self) -> str:
        if not (self.piece or self.cleaned_data["title"]):
            raise forms.ValidationError("Say what this is.")
        return str(self.cleaned_data["title"])

    def line(self) -> Line:
        given = self.cleaned_data
        names = ("work_id", "bars", "hands", "tempo", "note", "is_a_book")
        said = {name: given[name] for name in names}
        line = Line(self.piece, given["title"], self.item, **said)
        if given["learned"] or given["aside"]:
            return replace(line, outcome=Outcome.LEARNED if given["learned"] else Outcome.ASIDE)
        return line


class LessonForm(forms.Form):
    day = DayField()
    note = NoteField("A note for home", models.LONGEST_NOTE, rows=3)
    private_note = NoteField("A note for yourself", models.LONGEST_NOTE, rows=2)
    q = forms.CharField(required=False, widget=forms.SearchInput({"maxlength": MAX_QUERY_LENGTH}))
    mends = _hidden_id()
    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    rows: list[Row]

    @classmethod
    def opened(cls, written: WriteUp, lesson: Lesson | None, offers: list[Offer]) -> Self:
        """As the page first shows it. `lesson` is the one that it mends."""
        mending = {"mends": lesson.pk, "seen": lesson.version} if lesson else {}
        form = cls(initial=vars(written) | mending)
        form.rows = [
            *(Row.of(f"{SET}{n}", line) for n, line in enumerate(written.lines)),
            *(Row.of(f"{SUGGESTED}{n}", *offer) for n, offer in enumerate(offers)),
        ]
        return form

    @classmethod
    def posted(cls, data: QueryDict, pupil: Pupil) -> Self:
        """As it was sent. A piece that has since been merged or deleted is taken as it is now."""
        form = cls(data.copy())
        form.rows = [
            Row(data, prefix=prefix, empty_permitted=True, use_required_attribute=False)
            for prefix in dict.fromkeys(filter(_ROW.fullmatch, data.getlist("row")))
        ]
        pieces = pieces_by_id([_id_in(row["piece_id"]) for row in form.rows])
        own = Item.objects.filter(unit__curriculum__owner=pupil.teacher_id)
        items = own.in_bulk([_id_in(row["item_id"]) for row in form.rows])
        for row in form.rows:
            row.piece = pieces.get(_id_in(row["piece_id"]))
            row.item = items.get(_id_in(row["item_id"]))
        return form

    @property
    def mended(self) -> int:
        return _id_in(self["mends"])

    @property
    def parts(self) -> dict[str, list[Row]]:
        """The rows by part of the page. There is always an empty one for the teacher's words."""
        parts = {part: [row for row in self.rows if row.part == part] for part in PARTS}
        if all(row.is_chosen for row in parts[OWN]):
            parts[OWN].append(Row(prefix=f"{OWN}{len(parts[OWN])}"))
        return parts

    def show_found(self, pieces: list[Piece]) -> None:
        """Puts these in the place of what an earlier search found, but for what was ticked."""
        self.rows = [row for row in self.rows if row.part != FOUND or row.is_chosen]
        chosen = {row.piece for row in self.rows if row.is_chosen}
        self.rows += [Row.of(f"{FOUND}{p.pk}", Line(p)) for p in pieces if p not in chosen]

    def is_valid(self) -> bool:
        return super().is_valid() and all(row.is_valid() for row in self.rows)

    def written(self) -> WriteUp:
        given = self.cleaned_data
        lines = [row.line() for row in self.rows if row.is_chosen]
        return WriteUp(given["day"], lines, given["note"], given["private_note"])

    def replace_next_time(self, lesson: Lesson) -> None:
        """Lets the next Save overwrite a lesson, now that the teacher has been told of it."""
        self.data["seen"] = lesson.version  # type: ignore[index]
