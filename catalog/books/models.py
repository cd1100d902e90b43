from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse

from catalog.pieces.boards import BOARDS, Board, Grade, board_choices


class Book(models.Model):
    class Kind(models.TextChoices):
        METHOD = "method", "Method book"
        EXAM = "exam", "Exam book"
        ALBUM = "album", "Album"

    key = models.SlugField(max_length=200, unique=True)
    title = models.CharField(max_length=300)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.ALBUM)
    series = models.CharField(max_length=200, blank=True)
    author = models.CharField(max_length=200, blank=True, help_text="If it has only one.")
    publisher = models.CharField(max_length=200, blank=True)
    isbn = models.CharField("ISBN", max_length=20, blank=True)
    board = models.CharField(
        max_length=20, choices=board_choices, blank=True, help_text="Whose ladder it stands on."
    )
    grade = models.CharField(max_length=20, blank=True)
    is_complete = models.BooleanField(default=False, help_text="All of its pieces are known.")
    source = models.CharField(max_length=300, help_text="Of its contents.")

    class Meta:
        ordering = ("key",)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("book", args=[self.key])

    def clean(self) -> None:
        if not self.grade:
            return
        if not self.ladder:
            raise ValidationError({"board": "Say whose grade this is."})
        if not (grade := self.ladder.grade_named(self.grade)):
            names = ", ".join(each.short for each in self.ladder.grades)
            raise ValidationError({"grade": f"{self.ladder} has {names}."})
        self.grade = grade.code

    @property
    def ladder(self) -> Board | None:
        return BOARDS.get(self.board)

    @property
    def rung(self) -> Grade | None:
        return self.ladder.by_code.get(self.grade) if self.ladder else None

    @property
    def height(self) -> int | None:
        """How many grades of its ladder lie below it."""
        return self.ladder.grades.index(self.rung) if self.ladder and self.rung else None


class BookEntry(models.Model):
    """A book holds a piece."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="entries")
    piece = models.ForeignKey("catalog.Piece", models.CASCADE, related_name="book_entries")
    position = models.PositiveSmallIntegerField(null=True, blank=True, help_text="If it is known.")
    page = models.PositiveSmallIntegerField(null=True, blank=True)

    class Meta:
        ordering = ("position", "page", "pk")
        verbose_name_plural = "book entries"
        constraints = (
            models.UniqueConstraint(name="book_entry_is_distinct", fields=("book", "piece")),
        )

    def __str__(self) -> str:
        return f"{self.piece} in {self.book}"

    @property
    def has_a_place(self) -> bool:
        return self.position is not None or self.page is not None
