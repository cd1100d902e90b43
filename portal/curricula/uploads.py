"""Putting a graded upload into a curriculum. The item keeps no tie to the recording."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from catalog.accounts.models import User
from catalog.analyses.models import Analysis
from catalog.curricula.editing import add_items, create_curriculum
from catalog.curricula.models import Item, Unit
from catalog.pieces.models import Piece
from catalog.pieces.queries import pieces_with_ids
from catalog.recordings.models import Recording
from catalog.search.recognition import recognise
from portal.accounts.signed_in import for_members
from portal.going_back import refusal_as_message
from portal.recordings.access import visible_recording


class UploadItemForm(forms.Form):
    """The title is never filled in from the file's name, which may name a pupil."""

    piece = forms.ChoiceField(label="Add it as", widget=forms.RadioSelect, required=False)
    title = forms.CharField(max_length=500, required=False)
    composer = forms.CharField(max_length=200, required=False)
    unit = forms.ModelChoiceField(
        Unit.objects.none(), label="Into", empty_label="A new curriculum", required=False
    )

    def __init__(self, data: Any, user: User, pieces: list[Piece]) -> None:
        units = Unit.objects.filter(curriculum__owner=user, removed=None)
        units = units.select_related("curriculum")
        super().__init__(data, initial={"piece": pieces[0].slug if pieces else ""})
        self.pieces = {piece.slug: piece for piece in pieces}
        fields: Any = self.fields
        named = [(each.slug, f"{each.composer.surname}, {each}") for each in pieces]
        fields["piece"].choices = [*named, ("", "An item in my own words")]
        fields["title"].required = not pieces
        fields["unit"].queryset = units.order_by("-curriculum__changed", "curriculum", "position")
        fields["unit"].label_from_instance = lambda unit: f"{unit.curriculum}: {unit}"

    def clean(self) -> None:
        if not (self.errors or self.cleaned_data["piece"] or self.cleaned_data["title"]):
            self.add_error("title", "Give it a title.")

    def item(self, analysis: Analysis) -> Item:
        if piece := self.pieces.get(self.cleaned_data["piece"]):
            return Item(piece=piece)
        return Item(
            title=self.cleaned_data["title"],
            composer=self.cleaned_data["composer"],
            own_level=analysis.whole_level,
            own_seconds=round(analysis.seconds),
            reason=f"Gradus estimated it at level {analysis.whole_level}.",
        )


@for_members
def add_upload(request: HttpRequest, user: User, id: UUID) -> HttpResponse:
    recording = visible_recording(request, id)
    if not hasattr(recording, "analysis"):
        messages.error(request, "It has no level yet, so it cannot go into a curriculum.")
        return redirect(recording)
    form = UploadItemForm(request.POST or None, user, _pieces_of(recording))
    if form.is_valid():
        item, unit = form.item(recording.analysis), form.cleaned_data["unit"]
        with refusal_as_message(request):
            if unit:
                add_items(unit, [item])
            else:
                create_curriculum(user, "New curriculum", [(Unit(title="Pieces"), [item])])
            messages.info(request, f"Added to “{item.unit}”: {item}.")
            return redirect(item.unit.curriculum)
    return render(request, "curricula/add_upload.html", {"form": form, "recording": recording})


def _pieces_of(recording: Recording) -> list[Piece]:
    """What it is said to be, and then what it sounds like."""
    recognised = recognise(recording.analysis)
    heard = [piece.pk for piece in recognised.pieces] if recognised else []
    return pieces_with_ids([*filter(None, (recording.offered_to_id, recording.piece_id)), *heard])
