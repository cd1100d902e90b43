import uuid

import django.contrib.auth.models
import django.contrib.auth.validators
import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import pgvector.django.vector
from django.conf import settings
from django.contrib.postgres.operations import TrigramExtension
from django.db import migrations, models
from pgvector.django import VectorExtension

import catalog.recordings.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        VectorExtension(),
        TrigramExtension(),
        migrations.CreateModel(
            name="Composer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.SlugField(max_length=200, unique=True)),
                ("name", models.CharField(max_length=200)),
                ("sort_name", models.CharField(help_text="Surname first.", max_length=200)),
                (
                    "other_spellings",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=200),
                        blank=True,
                        default=list,
                        size=None,
                    ),
                ),
                ("born", models.SmallIntegerField(blank=True, null=True)),
                ("died", models.SmallIntegerField(blank=True, null=True)),
                ("country", models.CharField(blank=True, max_length=100)),
                (
                    "gender",
                    models.CharField(
                        blank=True, help_text="Only where a source states it.", max_length=20
                    ),
                ),
            ],
            options={
                "ordering": ("key",),
            },
        ),
        migrations.CreateModel(
            name="LoadedEdition",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("loaded", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                (
                    "first_name",
                    models.CharField(blank=True, max_length=150, verbose_name="first name"),
                ),
                (
                    "last_name",
                    models.CharField(blank=True, max_length=150, verbose_name="last name"),
                ),
                (
                    "email",
                    models.EmailField(blank=True, max_length=254, verbose_name="email address"),
                ),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                (
                    "date_joined",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="date joined"
                    ),
                ),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="Piece",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        editable=False,
                        help_text="The same on every site, and never changed.",
                        max_length=400,
                        unique=True,
                    ),
                ),
                ("title", models.CharField(max_length=300)),
                (
                    "catalogue",
                    models.CharField(blank=True, max_length=100, verbose_name="catalogue number"),
                ),
                (
                    "era",
                    models.CharField(
                        choices=[
                            ("Baroque", "Baroque"),
                            ("Classical", "Classical"),
                            ("Romantic", "Romantic"),
                            ("20th century", "20th century"),
                        ],
                        max_length=20,
                    ),
                ),
                ("tonality", models.CharField(blank=True, max_length=30, verbose_name="key")),
                (
                    "nicknames",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=100),
                        blank=True,
                        default=list,
                        size=None,
                    ),
                ),
                ("collection", models.CharField(blank=True, max_length=200)),
                (
                    "position",
                    models.PositiveSmallIntegerField(
                        blank=True, help_text="In its work or collection.", null=True
                    ),
                ),
                (
                    "renown",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="How many sources have it. Breaks ties in lists."
                    ),
                ),
                (
                    "published_level",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MaxValueValidator(10)],
                    ),
                ),
                (
                    "decided_level",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="A moderator's decision, which overrides all else.",
                        null=True,
                        validators=[django.core.validators.MaxValueValidator(10)],
                    ),
                ),
                (
                    "level",
                    models.PositiveSmallIntegerField(db_index=True, editable=False, null=True),
                ),
                (
                    "level_source",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("moderator", "Set by a moderator"),
                            ("published", "Published by Piano Syllabus"),
                            ("listings", "Converted from board grades"),
                            ("estimate", "Estimated by Gradus"),
                        ],
                        editable=False,
                        max_length=20,
                    ),
                ),
                ("slug", models.SlugField(editable=False, max_length=220, unique=True)),
                ("search_words", models.TextField(editable=False)),
                ("shelf_mark", models.TextField(db_collation="C", editable=False)),
                (
                    "composer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="pieces",
                        to="catalog.composer",
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        help_text="The work or set that this is part of.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="parts",
                        to="catalog.piece",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FormerSlug",
            fields=[
                ("slug", models.SlugField(max_length=220, primary_key=True, serialize=False)),
                (
                    "piece",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="former_slugs",
                        to="catalog.piece",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Edit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "changes",
                    models.JSONField(help_text="For each field, its value before and after."),
                ),
                (
                    "source",
                    models.CharField(
                        choices=[("starter", "Starter catalogue"), ("moderator", "Moderator")],
                        max_length=20,
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "piece",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="edits",
                        to="catalog.piece",
                    ),
                ),
            ],
            options={
                "ordering": ("-created", "-pk"),
            },
        ),
        migrations.CreateModel(
            name="Recording",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "visitor",
                    models.UUIDField(
                        blank=True,
                        db_index=True,
                        help_text="The owner, if not signed in.",
                        null=True,
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("file", models.FileField(upload_to=catalog.recordings.models.storage_name)),
                (
                    "start",
                    models.FloatField(default=0, help_text="Seconds. Only this part is graded."),
                ),
                ("end", models.FloatField(blank=True, null=True)),
                (
                    "tempo",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Quarter notes a minute, for a score with no mark.",
                        null=True,
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("working", "Working"),
                            ("done", "Done"),
                            ("needs_tempo", "Needs Tempo"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=20,
                    ),
                ),
                ("progress", models.FloatField(default=0)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                (
                    "touched",
                    models.DateTimeField(
                        default=django.utils.timezone.now,
                        help_text="When last sent to a worker, or heard of from one.",
                    ),
                ),
                ("error", models.TextField(blank=True)),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ("-created",),
            },
        ),
        migrations.CreateModel(
            name="Analysis",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("level", models.FloatField()),
                ("low", models.PositiveSmallIntegerField()),
                ("high", models.PositiveSmallIntegerField()),
                (
                    "chances",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.FloatField(),
                        help_text="Of each level, from 0 to 10.",
                        size=None,
                    ),
                ),
                (
                    "doubts",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=32),
                        blank=True,
                        default=list,
                        size=None,
                    ),
                ),
                ("seconds", models.FloatField()),
                ("explanation", models.JSONField()),
                ("vector", pgvector.django.vector.VectorField(dimensions=256)),
                (
                    "notes",
                    models.BinaryField(
                        help_text="Kept so that a new grader need not listen again.", null=True
                    ),
                ),
                ("transcriber", models.CharField(blank=True, max_length=64)),
                (
                    "encoder",
                    models.CharField(
                        help_text="Only one encoder's vectors can be compared.", max_length=64
                    ),
                ),
                ("head", models.CharField(max_length=64)),
                (
                    "trained_on",
                    models.BooleanField(
                        default=False,
                        help_text="The encoder was trained on this piece; the level is from one that was not.",
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "piece",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="analysis",
                        to="catalog.piece",
                    ),
                ),
                (
                    "recording",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="analysis",
                        to="catalog.recording",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "analyses",
            },
        ),
        migrations.CreateModel(
            name="Listing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "board",
                    models.CharField(
                        choices=[("henle", "Henle"), ("piano_street", "Piano Street")],
                        max_length=20,
                    ),
                ),
                ("grade", models.CharField(max_length=20)),
                ("source", models.CharField(max_length=300)),
                (
                    "piece",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="listings",
                        to="catalog.piece",
                    ),
                ),
            ],
            options={
                "ordering": ("board", "grade"),
                "constraints": [
                    models.UniqueConstraint(
                        fields=("piece", "board", "grade", "source"), name="listing_is_distinct"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="recording",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("user__isnull", True), ("visitor__isnull", True), _connector="XOR"
                ),
                name="recording_has_one_owner",
            ),
        ),
        migrations.AddConstraint(
            model_name="analysis",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("piece__isnull", True), ("recording__isnull", True), _connector="XOR"
                ),
                name="analysis_has_one_subject",
            ),
        ),
    ]
