from typing import Any

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.core.exceptions import ValidationError
from django.core.serializers.json import DjangoJSONEncoder
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from catalog.naming.audiences import Audience
from catalog.naming.eras import ERA_CHOICES
from catalog.naming.styles import Mood, Style
from catalog.pieces.boards import BOARDS, Grade, board_choices
from catalog.pieces.evidence import Weighing
from catalog.pieces.list_names import list_named
from inference.levels import HIGHEST_LEVEL

FAMOUS = 10  # renown
OFTEN_TAUGHT = 6  # in prominence: such as two boards, one of them lately, and a published level
ON_THE_SCALE = [MaxValueValidator(HIGHEST_LEVEL)]
# A work with no level of its own is reached through its movements.
LISTED = models.Q(level__isnull=False, is_proposal=False)
_FACETS = (
    "composer",
    "seconds",
    "span",
    "level_source",
    "tonality",
    "form",
    "skills",
    "techniques",
    "grades",
    "style",
    "mood",
    "is_duet",
    "is_arrangement",
    "sound",
    "has_score",
)


class LevelSource(models.TextChoices):
    """In order of precedence."""

    MODERATOR = "moderator", "Decided in review"
    PUBLISHED = "published", "Published by Piano Syllabus"
    LISTINGS = "listings", "Converted from board grades"
    ESTIMATE = "estimate", "Estimated by Gradus"


class Sound(models.TextChoices):
    """What everybody may hear of a piece, in order of precedence."""

    WHOLE = "whole", "All its notes"
    INCIPIT = "incipit", "Its opening"
    RECORDING = "recording", "A part, from a member’s recording"
    VIDEO = "video", "A video"


MOST_NICKNAMES = 20
NOBODY = ("anonymous", "composer-not-given", "traditional")  # the keys of these composers


class Composer(models.Model):
    class Gender(models.TextChoices):
        WOMAN = "woman"
        MAN = "man"
        OTHER = "other"

    key = models.SlugField(max_length=200, unique=True)
    name = models.CharField(max_length=200)
    sort_name = models.CharField(max_length=200, help_text="Surname first.")
    other_spellings = ArrayField(models.CharField(max_length=200), default=list, blank=True)
    born = models.SmallIntegerField(null=True, blank=True)
    died = models.SmallIntegerField(null=True, blank=True)
    country = models.CharField(max_length=100, blank=True)
    gender = models.CharField(
        max_length=20, choices=Gender, blank=True, help_text="Only where a source states it."
    )
    former_keys = ArrayField(
        models.SlugField(max_length=200),
        default=list,
        editable=False,
        help_text="Their addresses still lead here.",
    )
    is_edited = models.BooleanField(
        default=False, editable=False, help_text="By a moderator, so imports leave it alone."
    )

    class Meta:
        ordering = ("key",)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("composer", args=[self.key])

    def clean(self) -> None:
        if self.born and self.died and self.died < self.born:
            raise ValidationError({"died": "This is before the year of birth."})

    @property
    def is_somebody(self) -> bool:
        return self.key not in NOBODY

    @property
    def surname(self) -> str:
        return self.sort_name.partition(",")[0]


class Piece(models.Model):
    """Change one through `catalog.changes.making`, which records it and derives the rest."""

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
        help_text="The work or set that this is part of, or the tune that it arranges.",
    )
    title = models.CharField(max_length=300)
    catalogue = models.CharField("catalogue number", max_length=100, blank=True)
    other_numbers = ArrayField(
        models.CharField(max_length=100), default=list, blank=True, help_text="In other catalogues."
    )
    era = models.CharField(max_length=20, choices=ERA_CHOICES, blank=True)
    tonality = models.CharField("key", max_length=30, blank=True)
    nicknames = ArrayField(
        models.CharField(max_length=100), size=MOST_NICKNAMES, default=list, blank=True
    )
    collection = models.CharField(max_length=200, blank=True)
    position = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="In its work or collection."
    )
    is_arrangement = models.BooleanField(default=False, help_text="Of its parent, if it has one.")
    arranger = models.CharField(max_length=200, blank=True)
    is_duet = models.BooleanField(default=False)
    style = models.CharField(max_length=20, choices=Style, blank=True)
    mood = models.CharField(max_length=20, choices=Mood, blank=True)
    imslp = models.CharField(
        "IMSLP page", max_length=300, blank=True, help_text="Its name, as after /wiki/."
    )
    renown = models.PositiveSmallIntegerField(
        default=0,
        help_text="How well known it is, apart from its listings: 1 is obscure, 15 famous.",
    )
    stated_seconds = models.FloatField(
        "length in seconds", null=True, blank=True, validators=[MinValueValidator(1)]
    )
    is_proposal = models.BooleanField(
        default=False, help_text="A member's, which is in no list until a moderator accepts it."
    )
    merged_into = models.ForeignKey(
        "self", models.PROTECT, null=True, editable=False, related_name="duplicates"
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
    difficulty = models.FloatField(null=True, editable=False, help_text="Orders a level's pieces.")
    weighing = models.JSONField(
        null=True,
        editable=False,
        help_text="Of an estimate from several kinds of evidence.",
    )
    prominence = models.PositiveSmallIntegerField(default=0, editable=False)
    grades = ArrayField(models.CharField(max_length=30), default=list, editable=False)
    arranged_in = models.CharField(
        max_length=300, blank=True, editable=False, help_text="An arrangement’s first book."
    )
    form = models.CharField(max_length=30, blank=True, editable=False)
    audience = models.CharField(
        max_length=10, choices=Audience, blank=True, editable=False, help_text="Empty for anyone."
    )
    seconds = models.FloatField(null=True, editable=False)
    takes_repeats = models.BooleanField(null=True, editable=False, help_text="In that length.")
    span = models.PositiveSmallIntegerField(null=True, editable=False, help_text="In semitones.")
    skills = ArrayField(models.CharField(max_length=20), default=list, editable=False)
    techniques = ArrayField(
        models.CharField(max_length=20),
        default=list,
        editable=False,
        help_text="Most marked first.",
    )
    technique_marks = models.JSONField(
        default=dict, editable=False, help_text="For each of those, how marked and in which hand."
    )
    sound = models.CharField(max_length=10, choices=Sound, blank=True, editable=False)
    has_score = models.BooleanField(default=False, editable=False)
    slug = models.SlugField(max_length=220, unique=True, editable=False)
    collection_slug = models.SlugField(max_length=220, blank=True, editable=False, db_index=False)
    shelf_mark = models.TextField(editable=False, db_collation="C")
    search_words = models.TextField(editable=False, db_collation="C")
    search_terms = ArrayField(models.TextField(), editable=False)

    class Meta:
        indexes = (
            GinIndex(name="piece_search_terms", fields=["search_terms"], fastupdate=False),
            GinIndex(name="piece_grades", fields=["grades"], fastupdate=False),
            GinIndex(name="piece_techniques", fields=["techniques"], fastupdate=False),
            models.Index(name="piece_shelf_mark", fields=["shelf_mark"]),
            # These hold all that a list is filtered, counted and ordered by, so it needs no row.
            models.Index(
                name="piece_by_level",
                fields=["level", "era"],
                include=("id", "prominence", "difficulty", *_FACETS),
                condition=LISTED,
            ),
            models.Index(
                name="piece_best_known",
                fields=["-prominence", "id"],
                include=("level", "era", *_FACETS),
                condition=LISTED,
            ),
        )

    def __str__(self) -> str:
        return f"{self.name} ({self.version})" if self.version else self.name

    def get_absolute_url(self) -> str:
        return reverse("piece", args=[self.slug])

    @property
    def name(self) -> str:
        """Its title and catalogue number, without its version."""
        return ", ".join(filter(None, (self.title, self.catalogue)))

    @property
    def version(self) -> str:
        """What tells it from other pieces of its title: "duet, arr. Faber, ShowTime Classics"."""
        arranged = f"arr. {self.arranger}" if self.arranger else "arrangement"
        facts = [arranged, self.arranged_in] if self.is_arrangement else []
        return ", ".join(filter(None, ["duet" * self.is_duet, *facts]))

    @property
    def combined_estimate(self) -> Weighing | None:
        return Weighing.from_json(self.weighing) if self.weighing else None

    @property
    def work_id(self) -> int | None:
        """The work that it is a part of. An arrangement is no part of its tune."""
        return None if self.is_arrangement else self.parent_id

    @property
    def tune_id(self) -> int | None:
        """The tune or the original piece that it arranges."""
        return self.parent_id if self.is_arrangement else None

    @property
    def collection_url(self) -> str:
        return reverse("collection", args=[self.composer.key, self.collection_slug])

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


class SearchWord(models.Model):
    """A word or a surname that some piece has, by which a misspelling can be mended."""

    word = models.TextField(primary_key=True, db_collation="C")
    sound = models.TextField(db_index=True, db_collation="C")

    def __str__(self) -> str:
        return self.word


class FormerSlug(models.Model):
    """An address that a piece once had. It goes on redirecting, so no other piece may take it."""

    slug = models.SlugField(max_length=220, primary_key=True)
    piece = models.ForeignKey(Piece, models.CASCADE, related_name="former_slugs")

    def __str__(self) -> str:
        return self.slug


class OtherKey(models.Model):
    """A key that leads to the piece: its key on other sites, or that of a row in a grade list."""

    key = models.CharField(max_length=400, primary_key=True)
    piece = models.ForeignKey(Piece, models.CASCADE, related_name="other_keys")

    def __str__(self) -> str:
        return self.key


class Listing(models.Model):
    """A board has listed a piece at a grade, at some time. It may do so more than once."""

    piece = models.ForeignKey(Piece, models.CASCADE, related_name="listings")
    board = models.CharField(max_length=20, choices=board_choices)
    grade = models.CharField(max_length=20)
    source = models.CharField(max_length=300)
    syllabus = models.ForeignKey(
        "catalog.Syllabus", models.PROTECT, null=True, blank=True, related_name="listings"
    )
    list_name = models.CharField("list", max_length=60, blank=True)
    position = models.PositiveSmallIntegerField(null=True, blank=True, help_text="In its list.")
    book = models.ForeignKey(
        "catalog.Book", models.SET_NULL, null=True, blank=True, related_name="listings"
    )

    class Meta:
        ordering = ("board", "grade")
        constraints = (
            models.UniqueConstraint(
                name="listing_is_distinct",
                fields=("piece", "board", "grade", "source", "list_name"),
            ),
        )

    def __str__(self) -> str:
        return f"{self.get_board_display()} {self.rung.name}"

    def clean(self) -> None:
        if board := BOARDS.get(self.board):
            grade = board.grade_named(self.grade)
            if not grade:
                names = ", ".join(each.short for each in board.grades)
                raise ValidationError({"grade": f"This board's grades are {names}."})
            self.grade = grade.code
        self.list_name = list_named(self.list_name)
        if self.syllabus:
            if self.syllabus.board != self.board:
                raise ValidationError({"syllabus": "This is another board’s syllabus."})
            self.source = self.syllabus.source
        elif self.list_name or self.position is not None:
            raise ValidationError({"syllabus": "A place on a list needs its syllabus."})

    def as_row(self) -> list[str]:
        """As a change gives it: board, grade and source, and then any place on a list."""
        place = [
            self.syllabus.key if self.syllabus else "",
            self.list_name,
            "" if self.position is None else str(self.position),
            self.book.key if self.book else "",
        ]
        return [self.board, self.grade, self.source, *(place if any(place) else ())]

    @property
    def rung(self) -> Grade:
        return BOARDS[self.board].by_code[self.grade]


class Merge(models.Model):
    """What moved from a duplicate to the piece that absorbed it, so that it can move back."""

    duplicate = models.OneToOneField(Piece, models.CASCADE, related_name="+")
    moved = models.JSONField(help_text="For each relation, the ids of its rows.")
    raised = models.JSONField(
        encoder=DjangoJSONEncoder, help_text="Repertoire entries that took the duplicate's status."
    )

    def __str__(self) -> str:
        return str(self.duplicate)


class Screening(models.Model):
    """How a recording stands with the piece that it was offered to."""

    recording = models.OneToOneField("catalog.Recording", models.CASCADE)
    piece = models.ForeignKey(Piece, models.CASCADE, related_name="screenings")
    seconds = models.FloatField(help_text="Its length. At another tempo it is screened anew.")
    doubt = models.CharField(max_length=300, blank=True, help_text="Why it waits for review.")
    is_accepted = models.BooleanField(default=False, help_text="By a moderator.")

    def __str__(self) -> str:
        return self.doubt or "It counts."

    @property
    def precedence(self) -> tuple[bool, bool, int]:
        return not self.is_accepted, bool(self.doubt), self.pk


class Edit(models.Model):
    """One change to a piece, with where it came from."""

    class Source(models.TextChoices):
        STARTER = "starter", "Starter catalogue"
        IMPORT = "import", "Import"
        MEMBER = "member", "Member"
        MODERATOR = "moderator", "Moderator"

    piece = models.ForeignKey(Piece, models.CASCADE, related_name="edits")
    changes = models.JSONField(help_text="For each field, its value before and after.")
    source = models.CharField(max_length=20, choices=Source)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    reason = models.CharField(max_length=1000, blank=True)
    reverts = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    is_reverted = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("-created", "-pk")

    def __str__(self) -> str:
        return f"{self.get_source_display()}: {', '.join(self.changes)}"

    def get_absolute_url(self) -> str:
        return f"{reverse('history', args=[self.piece.slug])}#edit-{self.pk}"

    @property
    def is_creation(self) -> bool:
        return self.changes.get("composer", [0])[0] is None

    @property
    def reversal(self) -> dict[str, list[Any]]:
        """The changes that undo it. An added piece leaves the lists, since others may hold it."""
        if self.is_creation:
            return {"is_proposal": [False, True]}
        return {aspect: [after, before] for aspect, (before, after) in self.changes.items()}

    def mark_reverted(self, is_reverted: bool) -> None:
        """The correction that made it, if any, says the same."""
        self.is_reverted = is_reverted
        self.save(update_fields=["is_reverted"])
        if correction := getattr(self, "correction", None):
            correction.follow_edit(is_reverted)
