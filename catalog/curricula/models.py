import uuid

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse

from catalog.pieces.list_names import ETUDE
from catalog.pieces.models import ON_THE_SCALE

LONGEST_NOTES = 5000


class Curriculum(models.Model):
    """A teacher's plan of pieces, in units.

    Change one through `catalog.curricula.editing`, which keeps two tabs from colliding.
    """

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="curricula")
    title = models.CharField(max_length=200)
    notes = models.TextField(max_length=LONGEST_NOTES, blank=True)
    brief = models.JSONField(default=dict, blank=True, help_text="What a draft was asked for.")
    programme = models.CharField(
        max_length=200, blank=True, help_text="`recital`, or as `abrsm-practical:5:2025-26`."
    )
    minutes = models.PositiveSmallIntegerField("time limit in minutes", null=True, blank=True)
    share_token = models.CharField(max_length=40, null=True, blank=True, unique=True)
    is_published = models.BooleanField(default=False)
    changed = models.DateTimeField(auto_now=True)

    class Meta:
        verbose_name_plural = "curricula"
        ordering = ("-changed",)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("curriculum", args=[self.pk])


class Unit(models.Model):
    curriculum = models.ForeignKey(Curriculum, models.CASCADE, related_name="units")
    title = models.CharField(max_length=200)
    notes = models.TextField(max_length=LONGEST_NOTES, blank=True)
    position = models.PositiveIntegerField(default=0)
    removed = models.DateTimeField(null=True, blank=True, help_text="It can be brought back.")

    class Meta:
        ordering = ("position", "pk")

    def __str__(self) -> str:
        return self.title


class Item(models.Model):
    """A piece of the catalogue, or else one in the teacher's own words."""

    class Role(models.TextChoices):
        A = "A", "List A"
        B = "B", "List B"
        C = "C", "List C"
        D = "D", "List D"
        E = "E", "List E"
        OWN_CHOICE = "own", "Own choice"
        ETUDE = "etude", "Étude"
        ANY = "any", "Exam piece"

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="items")
    piece = models.ForeignKey(
        "catalog.Piece", models.PROTECT, null=True, blank=True, related_name="+"
    )
    composer = models.CharField(max_length=200, blank=True)
    title = models.CharField(max_length=500, blank=True)
    own_level = models.PositiveSmallIntegerField(
        "level", null=True, blank=True, validators=ON_THE_SCALE
    )
    own_grade = models.CharField(max_length=40, blank=True, help_text="As the teacher wrote it.")
    own_seconds = models.PositiveIntegerField(null=True, blank=True)
    candidates = ArrayField(
        models.BigIntegerField(), default=list, blank=True, help_text="Pieces that it may be."
    )
    notes = models.TextField(max_length=LONGEST_NOTES, blank=True)
    reason = models.TextField("why it is there", max_length=LONGEST_NOTES, blank=True)
    book = models.ForeignKey(
        "catalog.Book",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="From which a draft took it.",
    )
    slot = models.JSONField(default=dict, blank=True, help_text="What a draft chose it for.")
    role = models.CharField("in an exam", max_length=10, choices=Role, blank=True)
    is_locked = models.BooleanField(default=False)
    position = models.PositiveIntegerField(default=0)
    removed = models.DateTimeField(null=True, blank=True, help_text="It can be brought back.")

    class Meta:
        ordering = ("position", "pk")

    def __str__(self) -> str:
        return str(self.piece or self.title)

    @property
    def own_words(self) -> str:
        """The piece as the teacher named and graded it."""
        grade = f"grade {self.own_grade}" if self.own_grade[:1].isdigit() else self.own_grade
        return ", ".join(filter(None, (self.composer, self.title, grade)))

    @property
    def list_name(self) -> str:
        """Of the list that its role names."""
        return ETUDE if self.role == self.Role.ETUDE else self.role

    @property
    def level(self) -> int | None:
        return self.piece.level if self.piece and self.piece.level is not None else self.own_level

    @property
    def seconds(self) -> float | None:
        """How long it lasts. The teacher's own timing is of this pupil, so it comes first."""
        return self.own_seconds or (self.piece.seconds if self.piece else None)


ROLE_OF_LIST = {letter: letter for letter in "ABCDE"} | {ETUDE: Item.Role.ETUDE.value}
