from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.db import models
from django.urls import reverse

from catalog.pieces.boards import LEVEL_OF_GRADE, Board
from inference.levels import HIGHEST_LEVEL

ON_THE_SCALE = [MaxValueValidator(HIGHEST_LEVEL)]


class Era(models.TextChoices):
    BAROQUE = "Baroque", "Baroque"
    CLASSICAL = "Classical", "Classical"
    ROMANTIC = "Romantic", "Romantic"
    TWENTIETH_CENTURY = "20th century", "20th century"


class LevelSource(models.TextChoices):
    """In order of precedence."""

    MODERATOR = "moderator", "Set by a moderator"
    PUBLISHED = "published", "Published by Piano Syllabus"
    LISTINGS = "listings", "Converted from board grades"
    ESTIMATE = "estimate", "Estimated by Gradus"


class Composer(models.Model):
    key = models.SlugField(max_length=200, unique=True)
    name = models.CharField(max_length=200)
    sort_name = models.CharField(max_length=200, help_text="Surname first.")
    other_spellings = ArrayField(models.CharField(max_length=200), default=list, blank=True)
    born = models.SmallIntegerField(null=True, blank=True)
    died = models.SmallIntegerField(null=True, blank=True)
    country = models.CharField(max_length=100, blank=True)
    gender = models.CharField(max_length=20, blank=True, help_text="Only where a source states it.")

    class Meta:
        ordering = ("key",)

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if self.born and self.died and self.died < self.born:
            raise ValidationError({"died": "This is before the year of birth."})

    @property
    def surname(self) -> str:
        return self.sort_name.partition(",")[0]


class Piece(models.Model):
    """Change one through `catalog.pieces.editing`, which records it and derives the rest."""

    key = models.CharField(
        max_length=400,
        unique=True,
        editable=False,
        help_text="The same on every site, and never changed.",
    )
    composer = models.ForeignKey(Composer, models.PROTECT, related_name="pieces")
    parent = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="parts",
        help_text="The work or set that this is part of.",
    )
    title = models.CharField(max_length=300)
    catalogue = models.CharField("catalogue number", max_length=100, blank=True)
    era = models.CharField(max_length=20, choices=Era)
    tonality = models.CharField("key", max_length=30, blank=True)
    nicknames = ArrayField(models.CharField(max_length=100), default=list, blank=True)
    collection = models.CharField(max_length=200, blank=True)
    position = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="In its work or collection."
    )
    renown = models.PositiveSmallIntegerField(
        default=0, help_text="How many sources have it. Breaks ties in lists."
    )
    published_level = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=ON_THE_SCALE
    )
    decided_level = models.PositiveSmallIntegerField(
        null=True,
        blank=True,
        validators=ON_THE_SCALE,
        help_text="A moderator's decision, which overrides all else.",
    )

    # Derived from the fields above, the listings and the analysis.
    level = models.PositiveSmallIntegerField(null=True, editable=False, db_index=True)
    level_source = models.CharField(max_length=20, choices=LevelSource, blank=True, editable=False)
    slug = models.SlugField(max_length=220, unique=True, editable=False)
    search_words = models.TextField(editable=False)
    shelf_mark = models.TextField(editable=False, db_collation="C")

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.title, self.catalogue)))

    def get_absolute_url(self) -> str:
        return reverse("piece", args=[self.slug])

    def clean(self) -> None:
        if self.pk and any(ancestor.pk == self.pk for ancestor in self.ancestors()):
            raise ValidationError({"parent": "A piece cannot be part of itself."})

    def ancestors(self) -> list["Piece"]:
        found: list[Piece] = []
        ancestor = self.parent
        while ancestor and ancestor not in found:
            found.append(ancestor)
            ancestor = ancestor.parent
        return found


class FormerSlug(models.Model):
    """An address that a piece once had. It redirects for ever, so no other piece may take it."""

    slug = models.SlugField(max_length=220, primary_key=True)
    piece = models.ForeignKey(Piece, models.CASCADE, related_name="former_slugs")

    def __str__(self) -> str:
        return self.slug


class Listing(models.Model):
    """A board has listed a piece at a grade, at some time. It may do so more than once."""

    piece = models.ForeignKey(Piece, models.CASCADE, related_name="listings")
    board = models.CharField(max_length=20, choices=Board)
    grade = models.CharField(max_length=20)
    source = models.CharField(max_length=300)

    class Meta:
        ordering = ("board", "grade")
        constraints = (
            models.UniqueConstraint(
                name="listing_is_distinct", fields=("piece", "board", "grade", "source")
            ),
        )

    def __str__(self) -> str:
        return f"{self.get_board_display()} {self.grade}"

    def clean(self) -> None:
        grades = LEVEL_OF_GRADE.get(self.board)
        if grades and self.grade not in grades:
            raise ValidationError({"grade": f"This board's grades are {', '.join(grades)}."})

    @property
    def level(self) -> float:
        return LEVEL_OF_GRADE[self.board][self.grade]

    @property
    def top_grade(self) -> str:
        return list(LEVEL_OF_GRADE[self.board])[-1]


class Edit(models.Model):
    """One change to a piece, with where it came from."""

    class Source(models.TextChoices):
        STARTER = "starter", "Starter catalogue"
        MODERATOR = "moderator", "Moderator"

    piece = models.ForeignKey(Piece, models.CASCADE, related_name="edits")
    changes = models.JSONField(help_text="For each field, its value before and after.")
    source = models.CharField(max_length=20, choices=Source)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("-created", "-pk")

    def __str__(self) -> str:
        return f"{self.get_source_display()}: {', '.join(self.changes)}"
