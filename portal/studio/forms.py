from datetime import date
from typing import Any

from django import forms
from django.db.models import Q

from catalog.books.models import Book
from catalog.pieces.boards import BOARDS, METHODS, PUBLIC_BOARDS, Board
from catalog.sheets.grids import check_sheet_size
from catalog.studio.models import LONGEST_NAME, Pupil
from catalog.studio.pupils import Details, check_exam_date, details_of
from inference.errors import UnusableInput
from portal.students.forms import LevelField


class NameField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=LONGEST_NAME, **options)

    def to_python(self, value: Any) -> str:
        return " ".join((super().to_python(value) or "").split())


class NameForm(forms.Form):
    name = NameField(label="Pupil’s name")


class DetailsForm(forms.Form):
    name = NameField(help_text="A first name is enough.")
    grade = LevelField(label="Grade, or a method’s level", required=False)
    book = forms.ModelChoiceField(
        Book.objects.none(), label="Method book", empty_label="None", required=False
    )
    exam_date = forms.DateField(
        label="Next exam", required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )

    def __init__(self, data: Any, pupil: Pupil, board: Board | None) -> None:
        super().__init__(data, initial=vars(details_of(pupil)))
        grade: Any = self.fields["grade"]
        grade.offer(BOARDS.get(pupil.student.board) or board)
        if pupil.grade and not grade.valid_value(pupil.grade):  # one between two steps
            grade.choices = [*grade.choices, (pupil.grade, pupil.grade_name)]
        books: Any = self.fields["book"]
        offered = Q(kind=Book.Kind.METHOD) | Q(pk=pupil.book_id)
        books.queryset = Book.objects.filter(offered).order_by("title")

    def clean_exam_date(self) -> date | None:
        day: date | None = self.cleaned_data["exam_date"]
        try:
            check_exam_date(day, self.initial["exam_date"])
        except UnusableInput as error:
            raise forms.ValidationError(str(error)) from error
        return day

    @property
    def details(self) -> Details:
        return Details(**self.cleaned_data)


class RosterForm(forms.Form):
    text = forms.CharField(
        label="Paste your pupils",
        required=False,
        strip=False,
        widget=forms.Textarea(
            {"rows": 8, "placeholder": "Mia\nTom, ABRSM 3, 12 March\nAda, Faber 2A"}
        ),
    )
    file = forms.FileField(label="Or choose a CSV or Excel file", required=False)
    board = forms.ChoiceField(
        label="A grade that names no board is of",
        required=False,
        choices=[
            ("", "Levels 0 to 10"),
            *((each.key, each.name) for each in PUBLIC_BOARDS if each not in METHODS),
        ],
    )
    dates = forms.ChoiceField(
        label="The date 3/4 is",
        required=False,
        choices=[("day", "3 April"), ("month", "March 4")],
    )

    def content(self) -> bytes | str:
        if file := self.cleaned_data["file"]:
            check_sheet_size(file.size)
            return file.read()
        if not self.cleaned_data["text"].strip():
            raise UnusableInput("Paste some names, or choose a file.")
        return self.cleaned_data["text"]


class InvitationForm(forms.Form):
    sender = NameField(label="Your name, as they know you")
