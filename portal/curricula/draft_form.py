"""The form on which a teacher gives a draft its brief."""

from datetime import date
from typing import Any, ClassVar

from django import forms
from django.db.models import Q
from django.utils import timezone

from catalog.analyses.skills import SKILLS
from catalog.books.lesson_books import is_a_lesson_book, lesson_book_at
from catalog.books.models import Book
from catalog.books.queries import books_named, books_with_sizes
from catalog.curricula.brief import Brief
from catalog.curricula.drafting.pace import Pace
from catalog.curricula.drafting.stages import level_of_book
from catalog.curricula.drafting.techniques import TEACHING_ORDER
from catalog.naming.techniques import TECHNIQUES
from catalog.pieces.boards import OWN_LIST, Board
from catalog.pieces.conversion import grade_with_board
from catalog.pieces.methods import method_level_in
from catalog.search.query import MAX_QUERY_LENGTH
from catalog.students.standing import Standing
from catalog.syllabuses.exams import exams_to_plan
from inference.eras import Era
from portal.students.forms import LevelField, TastesForm, level_of, span_field

MOST_WEEKS = 156
MOST_NAMED, WORTH_OFFERING = 4, 6  # books in an error; pieces in a book
_MORE_BOOKS = ("has_1", "has_2", "has_3")


class BookField(forms.CharField):
    """A book, by enough of its title. A method's level stands for its lesson book.

    It cleans to a `Book`, or to the level as `faber:2a` where the catalogue lacks that book.
    """

    def __init__(self, label: str) -> None:
        widget = forms.TextInput({"list": "book-titles", "autocomplete": "off"})
        super().__init__(label=label, max_length=300, required=False, widget=widget)

    def clean(self, value: Any) -> Book | str:
        if not (text := super().clean(value)):
            return ""
        if book := books_with_sizes().filter(Q(title__iexact=text) | Q(key=text)).first():
            return book
        words = text[:MAX_QUERY_LENGTH]
        if (level := method_level_in(words)) and level.rest in ("", "lesson", "lesson book"):
            return lesson_book_at(level.board, level.grade) or level.value
        found = list(books_with_sizes().filter(books_named(words))[: MOST_NAMED + 1])
        if not found or not any(map(str.isalnum, words)):
            raise forms.ValidationError("Gradus knows no such book. Try fewer words.")
        if len(found) > 1:
            named = "; ".join(map(str, found[:MOST_NAMED]))
            more = ", and more" if len(found) > MOST_NAMED else ""
            raise forms.ValidationError(f"Which is it? Gradus has: {named}{more}.")
        return found[0]


def _ticks(label: str, choices: Any = ()) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=label, choices=choices, widget=forms.CheckboxSelectMultiple, required=False
    )


class DraftForm(TastesForm):
    SHARES: ClassVar = [(0, "None"), (1, "Some"), (2, "More"), (4, "Mostly")]
    # What the page folds away, so that the form is short on a phone.
    FOLDS: ClassVar = {
        "aim": ("exam", "pace", "starts"),
        "books": ("begun", "most_books", "owned", *_MORE_BOOKS),
        "techniques": ("techniques", "skills"),
        "tastes": ("styles", "moods", "span", *(era.name for era in Era)),
    }

    title = forms.CharField(max_length=200, required=False)
    level_from = LevelField(label="From", required=False)
    book = BookField("Or the book to follow")
    weeks = forms.IntegerField(label="Weeks", min_value=1, max_value=MOST_WEEKS, initial=12)
    level_to = LevelField(label="To", required=False)
    exam = forms.ChoiceField(label="An exam in the last week", required=False)
    pace = forms.ChoiceField(choices=Pace, initial=Pace.USUAL, required=False)
    starts = forms.DateField(
        label="First day",
        initial=timezone.localdate,
        required=False,
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
    )
    begun = forms.TypedChoiceField(
        label="How far into the book?",
        choices=[(0, "At its beginning"), (25, "A quarter"), (50, "Half"), (75, "Three quarters")],
        coerce=int,
        empty_value=None,
        required=False,
    )
    most_books = forms.TypedChoiceField(
        label="Books to buy, besides those that are followed",
        choices=[("", "Few"), (0, "None"), *((n, f"At most {n}") for n in range(1, 6))],
        coerce=int,
        empty_value=None,
        required=False,
    )
    owned = _ticks("Books at home")
    has_1, has_2, has_3 = map(BookField, ("A book at home", "Another", "A third"))
    techniques = _ticks(
        "Techniques to train", [(each, TECHNIQUES[each]) for each in TEACHING_ORDER]
    )
    skills = _ticks("Skills to favour", SKILLS.items())
    span = span_field()

    def __init__(self, data: Any, board: Board | None, standing: Standing, **initial: Any) -> None:
        super().__init__(data, standing.student)
        fields: Any = self.fields
        for name in ("level_from", "level_to"):
            fields[name].offer(board or OWN_LIST)
        fields["level_to"].choices = [
            ("", "By the pace"),
            *fields["level_to"].choices[1:],
        ]
        exams = {
            edition: [exam for exam in group if not exam.edition.is_past]
            for edition, group in exams_to_plan().items()
        }
        self.exams = {exam.key: exam for group in exams.values() for exam in group}
        fields["exam"].choices = {"": "None"} | {
            edition: {exam.key: str(exam) for exam in group}
            for edition, group in exams.items()
            if group
        }
        fields["owned"].choices = [(book.key, book.title) for book in standing.books]
        for era in Era:
            fields[era.name] = forms.TypedChoiceField(
                label=era.value,
                choices=self.SHARES,
                coerce=int,
                initial=1,
                empty_value=None,
                required=False,
            )
        owned = [book.key for book in standing.books]
        self.initial.update(initial, span=standing.student.span, owned=owned)

    @property
    def eras(self) -> list[forms.BoundField]:
        return [self[era.name] for era in Era]

    @property
    def unfolded(self) -> set[str]:
        """The folds that hold an error, an exam or a place in the book."""
        filled = (name for name in ("exam", "begun") if str(self[name].value() or 0) != "0")
        wanted = {*self.errors, *filled}
        return {fold for fold, names in self.FOLDS.items() if wanted & set(names)}

    @property
    def titles_of_books(self) -> list[str]:
        books = books_with_sizes().filter(Q(size__gte=WORTH_OFFERING) | ~Q(board=""))
        return sorted(set(books.values_list("title", flat=True)))

    def clean_starts(self) -> date:
        today = timezone.localdate()
        if abs(((starts := self.cleaned_data["starts"] or today) - today).days) > 5 * 366:
            raise forms.ValidationError("Choose a day within five years of today.")
        return starts

    def clean(self) -> None:
        if self.errors:
            return
        asked = self.cleaned_data
        asked |= {era.name: 1 for era in Era if asked[era.name] is None}
        if not any(asked[era.name] for era in Era):
            self.add_error(Era.BAROQUE.name, "Leave at least one era in.")
        if grade := _level_of_a_lesson_book(asked["book"]):
            asked["level_from"], asked["book"] = grade, ""
        if asked["book"]:
            if level_of_book(asked["book"]) is None and not asked["level_from"]:
                self.add_error("level_from", "Gradus does not know this book’s level. Choose one.")
            if asked["level_to"]:
                self.add_error("level_to", "A book sets its own pace, so choose no last level.")
        elif not asked["level_from"]:
            self.add_error("level_from", "Choose a level, or name a book.")
        elif asked["level_to"]:
            first, last = (grade_with_board(asked[end])[0] for end in ("level_from", "level_to"))
            if first.is_method and first != last:
                self.add_error("level_to", f"Choose a level of {first}, or none.")

    def brief(self) -> Brief:
        asked = self.cleaned_data
        books = filter(None, (asked[name] for name in _MORE_BOOKS))
        named = [book.key if isinstance(book, Book) else book for book in books]
        plain = ("weeks", "skills", "span", "exam", "techniques", "audience", "styles", "moods")
        facts = {name: asked[name] for name in (*plain, "most_books")} | self._levels()
        if facts.get("method", "").endswith("_adult"):
            facts["audience"] = facts["audience"] or "adult"
        return Brief(
            eras={era.value: asked[era.name] for era in Era},
            begun=(asked["begun"] or 0) / 100,
            starts=asked["starts"].isoformat(),
            pace=asked["pace"] or Pace.USUAL,
            owned=[*asked["owned"], *named],
            **facts,
        )

    def title_or_default(self) -> str:
        """It names no pupil, since the curriculum may be shared."""
        asked = self.cleaned_data
        if not (subject := self.exams.get(asked["exam"]) or asked["book"]):
            board, grade = grade_with_board(asked["level_from"])
            subject = grade.name if board == OWN_LIST else f"{board} {grade.name}"
        weeks = f"{asked['weeks']} week{'s' * (asked['weeks'] > 1)}"
        return str(asked["title"] or f"{subject}, in {weeks}")

    def _levels(self) -> dict[str, Any]:
        start, end, book = (self.cleaned_data[name] for name in ("level_from", "level_to", "book"))
        if book:
            level = level_of_book(book)
            level = level_of(start) if level is None else level
            return {"level_from": level, "book": book.key, "board": book.board}
        board, first = grade_with_board(start)
        levels = {"level_from": level_of(start), "level_to": level_of(end) if end else None}
        if not board.is_method:
            return levels | {"board": board.key}
        last = grade_with_board(end)[1] if end else first
        rungs = [grade.code for grade in board.between(first, last) if grade.is_step]
        return levels | {
            "method": board.key,
            "rungs": rungs[:: 1 if rungs[0] == first.code else -1],
        }


def _level_of_a_lesson_book(book: Book | str) -> str:
    if isinstance(book, Book):
        is_of_a_method = book.ladder and book.ladder.is_method and book.rung
        book = f"{book.board}:{book.grade}" if is_of_a_method and is_a_lesson_book(book) else ""
    return step_of(book) if book else ""


def step_of(value: str) -> str:
    """The grade as the form offers it: one that lies between two counts as the lower."""
    board, grade = grade_with_board(value)
    below = board.grades[: board.grades.index(grade) + 1]
    return f"{board.key}:{[each for each in below if each.is_step][-1].code}"
