from django import forms
from django.db.models import QuerySet

from catalog.pieces.models import Composer, Era, Piece
from catalog.pieces.queries import Order, find_pieces
from catalog.pieces.search import MAX_QUERY_LENGTH
from inference.levels import LEVELS


def _level_field(label: str) -> forms.TypedChoiceField:
    choices = [("", "Any"), *((str(level), str(level)) for level in LEVELS)]
    return forms.TypedChoiceField(
        label=label, choices=choices, coerce=int, empty_value=None, required=False
    )


class ComposerField(forms.ModelChoiceField[Composer]):
    def label_from_instance(self, obj: Composer) -> str:
        return obj.sort_name


class BrowseForm(forms.Form):
    q = forms.CharField(
        label="Search",
        required=False,
        max_length=MAX_QUERY_LENGTH,
        error_messages={"max_length": "A search can have at most %(limit_value)d characters."},
        widget=forms.SearchInput(
            {"placeholder": "Composer, title or number", "autocomplete": "off"}
        ),
    )
    level_min = _level_field("From level")
    level_max = _level_field("To level")
    era = forms.ChoiceField(choices=[("", "Any"), *Era.choices], required=False)
    composer = ComposerField(
        Composer.objects.order_by("sort_name"),
        to_field_name="key",
        empty_label="Any",
        required=False,
    )
    sort = forms.ChoiceField(label="Order", choices=Order.choices, required=False)

    def pieces(self) -> QuerySet[Piece]:
        if not self.is_valid():
            return Piece.objects.none().order_by("pk")
        filters = dict(self.cleaned_data)
        return find_pieces(
            filters.pop("q"), order=Order(filters.pop("sort") or Order.BEST), **filters
        )
