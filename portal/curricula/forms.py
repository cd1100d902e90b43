from typing import Any

from django import forms

from catalog.curricula.models import Curriculum, Item, Unit
from catalog.curricula.programmes import programme_name, programmes_to_plan
from inference.errors import UnusableInput
from inference.excerpt import clock, parse_clock
from inference.limits import MAX_SECONDS

_OWN_WORDS = {"composer": "Composer", "title": "Title", "own_grade": "Grade"}
NOTES: dict[str, Any] = {"notes": forms.Textarea({"rows": 5})}


class RevisionForm(forms.ModelForm[Any]):
    """Sends each field's first value back too, so that only what this tab changed is stored."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for field in self.fields.values():
            field.show_hidden_initial = True

    @property
    def changes(self) -> dict[str, tuple[Any, Any]]:
        return {name: (self._first(name), self.cleaned_data[name]) for name in self.changed_data}

    def _first(self, name: str) -> Any:
        try:
            return self.fields[name].to_python(self.data.get(self[name].html_initial_name, ""))
        except forms.ValidationError:
            return None


class CurriculumForm(RevisionForm):
    programme = forms.ChoiceField(label="Check it as a programme for", required=False)

    class Meta:
        model = Curriculum
        fields = ("title", "notes", "programme", "minutes")
        widgets = NOTES

    def __init__(self, *arguments: Any, instance: Curriculum) -> None:
        super().__init__(*arguments, instance=instance)
        groups, own = programmes_to_plan(), instance.programme
        is_offered = not own or any(own in group for group in groups.values())
        kept = {} if is_offered else {own: programme_name(own)}
        self.fields["programme"].choices = {"": "Nothing: it is a plan of study"} | kept | groups  # type: ignore[attr-defined]


class UnitForm(RevisionForm):
    class Meta:
        model = Unit
        fields = ("title", "notes")
        widgets = NOTES


class ClockField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return clock(value) if isinstance(value, int) else value

    def to_python(self, value: Any) -> Any:
        if value and value.strip().isdecimal():
            raise forms.ValidationError("Is that minutes or seconds? Write 3:00 or 0:45.")
        try:
            seconds = round(parse_clock(value)) if value and value.strip() else None
        except UnusableInput as error:
            raise forms.ValidationError(str(error)) from error
        if seconds and seconds > MAX_SECONDS:
            raise forms.ValidationError(f"A piece lasts at most {MAX_SECONDS // 60} minutes.")
        return seconds

    def run_validators(self, value: Any) -> None:
        """Skip the validators of text, which do not apply to a number."""


class ItemForm(RevisionForm):
    own_seconds = ClockField(label="Your own timing", required=False, help_text="As 2:30.")

    class Meta:
        model = Item
        fields = (*_OWN_WORDS, "own_level", "notes", "reason", "own_seconds", "role")
        widgets = NOTES | {"reason": forms.Textarea({"rows": 2})}

    def __init__(self, *arguments: Any, instance: Item) -> None:
        super().__init__(*arguments, instance=instance)
        self.fields["title"].required = not instance.piece
        del self.fields["own_level" if instance.piece else "own_grade"]
        for name, label in _OWN_WORDS.items() if instance.piece else ():
            self.fields[name].label, self.fields[name].help_text = f"{label}, as you wrote it", ""
            if not instance.own_words:
                del self.fields[name]


class PlaceForm(forms.Form):
    """Where in a curriculum something is to go."""

    unit = forms.IntegerField(required=False)
    before = forms.IntegerField(required=False)
    text = forms.CharField(required=False, max_length=500)
