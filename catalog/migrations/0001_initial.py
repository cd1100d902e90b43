import uuid

import django.contrib.auth.models
import django.contrib.auth.validators
import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.core.serializers.json
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import pgvector.django.indexes
import pgvector.django.vector
from django.conf import settings
from django.contrib.postgres.operations import TrigramExtension
from django.core.management import call_command
from django.db import migrations, models
from pgvector.django import VectorExtension

import catalog.pieces.boards
import catalog.recordings.models
import catalog.tuition.models


def create_cache_table(apps: object, schema_editor: object) -> None:
    call_command("createcachetable")


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        VectorExtension(),
        TrigramExtension(),
        migrations.RunPython(create_cache_table, migrations.RunPython.noop),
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
                        blank=True,
                        choices=[("woman", "Woman"), ("man", "Man"), ("other", "Other")],
                        help_text="Only where a source states it.",
                        max_length=20,
                    ),
                ),
                (
                    "is_edited",
                    models.BooleanField(
                        default=False,
                        editable=False,
                        help_text="By a moderator, so imports leave it alone.",
                    ),
                ),
            ],
            options={
                "ordering": ("key",),
            },
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("source", models.CharField(max_length=100)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("working", "Working"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=20,
                    ),
                ),
                ("message", models.TextField(blank=True)),
                ("rows_done", models.PositiveIntegerField(default=0)),
                ("outcomes", models.JSONField(default=dict)),
                (
                    "problems",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("touched", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ("-created",),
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
            name="Tally",
            fields=[
                ("key", models.CharField(max_length=200, primary_key=True, serialize=False)),
                ("ends", models.BigIntegerField(help_text="In seconds since 1970.")),
                ("count", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("name", models.CharField(max_length=300, primary_key=True, serialize=False)),
                ("device", models.CharField(max_length=200)),
                ("transcriber", models.CharField(max_length=64)),
                ("seen", models.DateTimeField()),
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
                    "is_trusted",
                    models.BooleanField(
                        default=False, help_text="Their votes count from the start."
                    ),
                ),
                (
                    "board",
                    models.CharField(
                        blank=True,
                        choices=catalog.pieces.boards.board_choices,
                        help_text="In which levels are shown.",
                        max_length=20,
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
            name="AbuseReport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "page",
                    models.CharField(blank=True, help_text="Where it was seen.", max_length=300),
                ),
                ("reason", models.TextField(max_length=1000, verbose_name="what is wrong")),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "reporter",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reports",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "digest",
                    models.CharField(
                        help_text="The token itself is not kept.", max_length=64, unique=True
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("last_used", models.DateField(blank=True, null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ("-created",),
            },
        ),
        migrations.CreateModel(
            name="Correction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("changes", models.JSONField()),
                ("level_then", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("reason", models.CharField(max_length=1000)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "Open for votes"),
                            ("referred", "With the moderators"),
                            ("applied", "Applied"),
                            ("rejected", "Rejected"),
                            ("stale", "Stale: the piece changed meanwhile"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        db_index=True,
                        default="open",
                        max_length=20,
                    ),
                ),
                (
                    "is_news",
                    models.BooleanField(
                        default=False, help_text="Its proposer has not seen the outcome."
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "moderator",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "proposer",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="corrections",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ("-created",),
            },
        ),
        migrations.CreateModel(
            name="Comment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField(max_length=2000)),
                ("is_hidden", models.BooleanField(default=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="comments",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "correction",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="comments",
                        to="catalog.correction",
                    ),
                ),
            ],
            options={
                "ordering": ("created",),
            },
        ),
        migrations.CreateModel(
            name="Curriculum",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("notes", models.TextField(blank=True, max_length=5000)),
                (
                    "brief",
                    models.JSONField(
                        blank=True, default=dict, help_text="What a draft was asked for."
                    ),
                ),
                (
                    "programme",
                    models.CharField(
                        blank=True, help_text="As `abrsm-practical:5`.", max_length=40
                    ),
                ),
                (
                    "minutes",
                    models.PositiveSmallIntegerField(
                        blank=True, null=True, verbose_name="time limit in minutes"
                    ),
                ),
                (
                    "share_token",
                    models.CharField(blank=True, max_length=40, null=True, unique=True),
                ),
                ("is_published", models.BooleanField(default=False)),
                ("changed", models.DateTimeField(auto_now=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="curricula",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "curricula",
                "ordering": ("-changed",),
            },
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
                        choices=[
                            ("starter", "Starter catalogue"),
                            ("import", "Import"),
                            ("member", "Member"),
                            ("moderator", "Moderator"),
                        ],
                        max_length=20,
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=1000)),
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
            ],
            options={
                "ordering": ("-created", "-pk"),
            },
        ),
        migrations.AddField(
            model_name="correction",
            name="edit",
            field=models.OneToOneField(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                to="catalog.edit",
            ),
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
                    "other_numbers",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=100),
                        blank=True,
                        default=list,
                        help_text="In other catalogues.",
                        size=None,
                    ),
                ),
                (
                    "era",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("Baroque", "Baroque"),
                            ("Classical", "Classical"),
                            ("Romantic", "Romantic"),
                            ("20th century", "20th century"),
                            ("Modern", "Modern"),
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
                        size=20,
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
                        default=0,
                        help_text="How well known it is, apart from its listings: 1 is obscure, 15 famous.",
                    ),
                ),
                (
                    "stated_seconds",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="length in seconds",
                    ),
                ),
                (
                    "is_proposal",
                    models.BooleanField(
                        default=False,
                        help_text="A member's, which is in no list until a moderator accepts it.",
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
                            ("moderator", "Decided in review"),
                            ("published", "Published by Piano Syllabus"),
                            ("listings", "Converted from board grades"),
                            ("estimate", "Estimated by Gradus"),
                        ],
                        editable=False,
                        max_length=20,
                    ),
                ),
                (
                    "difficulty",
                    models.FloatField(
                        editable=False, help_text="Orders a level's pieces.", null=True
                    ),
                ),
                ("prominence", models.PositiveSmallIntegerField(default=0, editable=False)),
                (
                    "grades",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=30),
                        default=list,
                        editable=False,
                        size=None,
                    ),
                ),
                ("form", models.CharField(blank=True, editable=False, max_length=30)),
                ("seconds", models.FloatField(editable=False, null=True)),
                (
                    "span",
                    models.PositiveSmallIntegerField(
                        editable=False, help_text="In semitones.", null=True
                    ),
                ),
                (
                    "skills",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=20),
                        default=list,
                        editable=False,
                        size=None,
                    ),
                ),
                ("slug", models.SlugField(editable=False, max_length=220, unique=True)),
                (
                    "collection_slug",
                    models.SlugField(blank=True, db_index=False, editable=False, max_length=220),
                ),
                ("shelf_mark", models.TextField(db_collation="C", editable=False)),
                ("search_words", models.TextField(db_collation="C", editable=False)),
                (
                    "search_terms",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), editable=False, size=None
                    ),
                ),
                (
                    "composer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="pieces",
                        to="catalog.composer",
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="duplicates",
                        to="catalog.piece",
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
            name="PendingNotes",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("midi", models.BinaryField()),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                (
                    "touched",
                    models.DateTimeField(
                        blank=True, help_text="When a worker last took it.", null=True
                    ),
                ),
                ("error", models.TextField(blank=True, help_text="Why it cannot be analysed.")),
                (
                    "piece",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pending_notes",
                        to="catalog.piece",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "pending notes",
            },
        ),
        migrations.CreateModel(
            name="Opinion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "level",
                    models.SmallIntegerField(
                        help_text="The piece's at the time, or one beside it."
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="opinions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "piece",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="opinions",
                        to="catalog.piece",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Merge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("moved", models.JSONField(help_text="For each relation, the ids of its rows.")),
                (
                    "raised",
                    models.JSONField(
                        encoder=django.core.serializers.json.DjangoJSONEncoder,
                        help_text="Repertoire entries that took the duplicate's status.",
                    ),
                ),
                (
                    "duplicate",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalog.piece",
                    ),
                ),
            ],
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
                    models.CharField(choices=catalog.pieces.boards.board_choices, max_length=20),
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
            },
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("composer", models.CharField(blank=True, max_length=200)),
                ("title", models.CharField(blank=True, max_length=500)),
                (
                    "own_level",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MaxValueValidator(10)],
                        verbose_name="level",
                    ),
                ),
                ("own_seconds", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "candidates",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        blank=True,
                        default=list,
                        help_text="Pieces that it may be.",
                        size=None,
                    ),
                ),
                ("notes", models.TextField(blank=True, max_length=5000)),
                (
                    "role",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("A", "List A"),
                            ("B", "List B"),
                            ("C", "List C"),
                            ("own", "Own choice"),
                            ("etude", "Étude"),
                        ],
                        max_length=10,
                        verbose_name="in an exam",
                    ),
                ),
                ("is_locked", models.BooleanField(default=False)),
                ("position", models.PositiveIntegerField(default=0)),
                (
                    "removed",
                    models.DateTimeField(
                        blank=True, help_text="It can be brought back.", null=True
                    ),
                ),
                (
                    "piece",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.piece",
                    ),
                ),
            ],
            options={
                "ordering": ("position", "pk"),
            },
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
        migrations.AddField(
            model_name="edit",
            name="piece",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="edits",
                to="catalog.piece",
            ),
        ),
        migrations.AddField(
            model_name="correction",
            name="piece",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="corrections",
                to="catalog.piece",
            ),
        ),
        migrations.CreateModel(
            name="Recording",
            fields=[
                (
                    "health",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("alive", "Alive"),
                            ("no_embedding", "Alive, but plays only on its own site"),
                            ("gone", "Gone"),
                        ],
                        max_length=20,
                    ),
                ),
                ("checked", models.DateTimeField(blank=True, null=True)),
                (
                    "check_failure",
                    models.CharField(
                        blank=True,
                        help_text="Why the last check got no clear answer.",
                        max_length=300,
                    ),
                ),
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
                (
                    "file",
                    models.FileField(blank=True, upload_to=catalog.recordings.models.storage_name),
                ),
                (
                    "url",
                    models.URLField(
                        blank=True, help_text="Where a worker fetches it.", max_length=1000
                    ),
                ),
                ("licence", models.CharField(blank=True, max_length=300)),
                ("credit", models.CharField(blank=True, max_length=300)),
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
                    "piece",
                    models.ForeignKey(
                        blank=True,
                        help_text="With a piece it is public, and without one private.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="recordings",
                        to="catalog.piece",
                    ),
                ),
                (
                    "unlinked_from",
                    models.ForeignKey(
                        blank=True,
                        help_text="By a correction or a moderator, which can be reverted.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="catalog.piece",
                    ),
                ),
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
                (
                    "is_combined",
                    models.BooleanField(
                        default=False,
                        help_text="Of a piece that is known only from its recordings.",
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
            name="SearchWord",
            fields=[
                ("word", models.TextField(db_collation="C", primary_key=True, serialize=False)),
                ("sound", models.TextField(db_collation="C", db_index=True)),
            ],
            options={
                "indexes": [
                    django.contrib.postgres.indexes.GistIndex(
                        fields=["sound"], name="word_sound", opclasses=["gist_trgm_ops"]
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="SiteEncoder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("preparing", "Being prepared"),
                            ("ready", "Ready"),
                            ("active", "In use"),
                            ("retired", "No longer in use"),
                            ("failed", "Failed"),
                        ],
                        default="preparing",
                        max_length=20,
                    ),
                ),
                ("version", models.CharField(blank=True, max_length=64)),
                ("head", models.JSONField(blank=True, default=dict)),
                ("message", models.TextField(blank=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("promoted", models.DateTimeField(blank=True, null=True)),
                (
                    "weights",
                    models.BinaryField(help_text="None for the shipped encoder.", null=True),
                ),
            ],
            options={
                "ordering": ("-created",),
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("stage", "active")),
                        fields=("stage",),
                        name="one_siteencoder_in_use",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="SiteHead",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("preparing", "Being prepared"),
                            ("ready", "Ready"),
                            ("active", "In use"),
                            ("retired", "No longer in use"),
                            ("failed", "Failed"),
                        ],
                        default="preparing",
                        max_length=20,
                    ),
                ),
                ("version", models.CharField(blank=True, max_length=64)),
                ("head", models.JSONField(blank=True, default=dict)),
                ("message", models.TextField(blank=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("promoted", models.DateTimeField(blank=True, null=True)),
                (
                    "encoder",
                    models.CharField(
                        blank=True, help_text="Whose vectors it reads.", max_length=64
                    ),
                ),
                ("report", models.JSONField(blank=True, default=dict)),
            ],
            options={
                "ordering": ("-created",),
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("stage", "active")),
                        fields=("stage",),
                        name="one_sitehead_in_use",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="SourceRecord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("source", models.CharField(max_length=100)),
                ("reference", models.CharField(max_length=600)),
                (
                    "row",
                    models.JSONField(
                        default=dict, help_text="As last read, so that only changes are taken."
                    ),
                ),
                (
                    "candidates",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=400),
                        blank=True,
                        default=list,
                        size=None,
                    ),
                ),
                (
                    "midi",
                    models.BinaryField(help_text="Kept while the row is in doubt.", null=True),
                ),
                (
                    "is_dismissed",
                    models.BooleanField(default=False, help_text="A moderator left the row out."),
                ),
                (
                    "piece",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="source_records",
                        to="catalog.piece",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StagedAnalysis",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("vector", pgvector.django.vector.VectorField(dimensions=256)),
                ("estimate", models.JSONField(help_text="Fields of the analysis.")),
                (
                    "analysis",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="staged",
                        to="catalog.analysis",
                    ),
                ),
                (
                    "encoder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="staged",
                        to="catalog.siteencoder",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Student",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("visitor", models.UUIDField(blank=True, null=True, unique=True)),
                ("stated_level", models.PositiveSmallIntegerField(blank=True, null=True)),
                (
                    "span",
                    models.PositiveSmallIntegerField(
                        blank=True, help_text="In semitones.", null=True
                    ),
                ),
                ("avoids_famous", models.BooleanField(default=False)),
                ("changed", models.DateTimeField(auto_now=True)),
                ("excluded", models.ManyToManyField(blank=True, to="catalog.composer")),
                (
                    "user",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SavedPath",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "steps",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        help_text="The ids of its pieces, in order.",
                        size=None,
                    ),
                ),
                (
                    "goal",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalog.piece",
                    ),
                ),
                (
                    "student",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="paths",
                        to="catalog.student",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RepertoireEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("want", "Want to learn"),
                            ("learning", "Learning"),
                            ("learned", "Learned"),
                            ("refused", "Not for me"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "feel",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("easy", "Too easy"),
                            ("right", "About right"),
                            ("hard", "Too hard"),
                        ],
                        max_length=10,
                    ),
                ),
                ("since", models.DateField(help_text="When it got this status.")),
                (
                    "shows_level",
                    models.BooleanField(
                        default=True, help_text="Not if the student has since stated a lower grade."
                    ),
                ),
                (
                    "piece",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalog.piece",
                    ),
                ),
                (
                    "student",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="repertoire",
                        to="catalog.student",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "repertoire entries",
            },
        ),
        migrations.CreateModel(
            name="Tuition",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        help_text="Only you see it.", max_length=100, verbose_name="student’s name"
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=catalog.tuition.models.new_token,
                        editable=False,
                        max_length=40,
                        unique=True,
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "recordings",
                    models.ManyToManyField(
                        blank=True, related_name="shared_in", to="catalog.recording"
                    ),
                ),
                (
                    "student",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="teachers",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "teacher",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pupils",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ("name", "pk"),
            },
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "curriculum",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="catalog.curriculum",
                    ),
                ),
                (
                    "done",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Those outside the catalogue, which no repertoire holds.",
                        to="catalog.item",
                    ),
                ),
                (
                    "tuition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="catalog.tuition",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Unit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("notes", models.TextField(blank=True, max_length=5000)),
                ("position", models.PositiveIntegerField(default=0)),
                (
                    "removed",
                    models.DateTimeField(
                        blank=True, help_text="It can be brought back.", null=True
                    ),
                ),
                (
                    "curriculum",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="units",
                        to="catalog.curriculum",
                    ),
                ),
            ],
            options={
                "ordering": ("position", "pk"),
            },
        ),
        migrations.AddField(
            model_name="item",
            name="unit",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="items", to="catalog.unit"
            ),
        ),
        migrations.CreateModel(
            name="Video",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "health",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("alive", "Alive"),
                            ("no_embedding", "Alive, but plays only on its own site"),
                            ("gone", "Gone"),
                        ],
                        max_length=20,
                    ),
                ),
                ("checked", models.DateTimeField(blank=True, null=True)),
                (
                    "check_failure",
                    models.CharField(
                        blank=True,
                        help_text="Why the last check got no clear answer.",
                        max_length=300,
                    ),
                ),
                ("video_id", models.CharField(db_index=True, max_length=11)),
                ("start", models.PositiveIntegerField(default=0, help_text="Seconds.")),
                (
                    "added_by",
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
                        related_name="videos",
                        to="catalog.piece",
                    ),
                ),
            ],
            options={
                "ordering": ("pk",),
            },
        ),
        migrations.CreateModel(
            name="ReviewItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=100, unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("level", "A doubtful level"),
                            ("recording", "A doubtful recording"),
                            ("dead_link", "A dead link"),
                            ("import", "A doubtful match"),
                            ("correction", "A correction"),
                            ("report", "A report of abuse"),
                        ],
                        max_length=20,
                    ),
                ),
                ("reason", models.TextField()),
                (
                    "value",
                    models.FloatField(
                        help_text="Roughly, the chance of an error times what it matters."
                    ),
                ),
                (
                    "outcome",
                    models.CharField(blank=True, help_text="Empty while it waits.", max_length=200),
                ),
                (
                    "decided",
                    models.DateTimeField(
                        blank=True, help_text="Alike for one bulk decision.", null=True
                    ),
                ),
                (
                    "skipped",
                    models.DateTimeField(
                        blank=True, help_text="It then goes to the back.", null=True
                    ),
                ),
                (
                    "correction",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="catalog.correction",
                    ),
                ),
                ("edits", models.ManyToManyField(blank=True, to="catalog.edit")),
                (
                    "moderator",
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
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="review_items",
                        to="catalog.piece",
                    ),
                ),
                (
                    "recording",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="catalog.recording",
                    ),
                ),
                (
                    "report",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="catalog.abusereport",
                    ),
                ),
                (
                    "record",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="catalog.sourcerecord",
                    ),
                ),
                (
                    "video",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="catalog.video",
                    ),
                ),
            ],
            options={
                "ordering": (models.OrderBy(models.F("skipped"), nulls_first=True), "-value", "pk"),
            },
        ),
        migrations.CreateModel(
            name="Vote",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("approves", models.BooleanField()),
                (
                    "counts",
                    models.BooleanField(help_text="The account was established when it voted."),
                ),
                (
                    "correction",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="votes",
                        to="catalog.correction",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="votes",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="piece",
            index=django.contrib.postgres.indexes.GinIndex(
                fastupdate=False, fields=["search_terms"], name="piece_search_terms"
            ),
        ),
        migrations.AddIndex(
            model_name="piece",
            index=django.contrib.postgres.indexes.GinIndex(
                fastupdate=False, fields=["grades"], name="piece_grades"
            ),
        ),
        migrations.AddIndex(
            model_name="piece",
            index=models.Index(fields=["shelf_mark"], name="piece_shelf_mark"),
        ),
        migrations.AddIndex(
            model_name="piece",
            index=models.Index(
                condition=models.Q(("is_proposal", False), ("level__isnull", False)),
                fields=["level", "era"],
                include=(
                    "id",
                    "prominence",
                    "difficulty",
                    "composer",
                    "seconds",
                    "span",
                    "level_source",
                    "tonality",
                    "form",
                    "skills",
                    "grades",
                ),
                name="piece_by_level",
            ),
        ),
        migrations.AddIndex(
            model_name="piece",
            index=models.Index(
                condition=models.Q(("is_proposal", False), ("level__isnull", False)),
                fields=["-prominence", "id"],
                include=(
                    "level",
                    "era",
                    "composer",
                    "seconds",
                    "span",
                    "level_source",
                    "tonality",
                    "form",
                    "skills",
                    "grades",
                ),
                name="piece_best_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="opinion",
            constraint=models.UniqueConstraint(fields=("piece", "user"), name="one_opinion_each"),
        ),
        migrations.AddConstraint(
            model_name="listing",
            constraint=models.UniqueConstraint(
                fields=("piece", "board", "grade", "source"), name="listing_is_distinct"
            ),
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
        migrations.AddIndex(
            model_name="analysis",
            index=pgvector.django.indexes.HnswIndex(
                condition=models.Q(("piece__isnull", False)),
                fields=["vector"],
                name="analysis_nearest",
                opclasses=["vector_cosine_ops"],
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
        migrations.AddConstraint(
            model_name="sourcerecord",
            constraint=models.UniqueConstraint(
                fields=("source", "reference"), name="record_is_distinct"
            ),
        ),
        migrations.AddConstraint(
            model_name="stagedanalysis",
            constraint=models.UniqueConstraint(fields=("encoder", "analysis"), name="staged_once"),
        ),
        migrations.AddConstraint(
            model_name="student",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("user__isnull", True), ("visitor__isnull", True), _connector="XOR"
                ),
                name="student_has_one_owner",
            ),
        ),
        migrations.AddConstraint(
            model_name="savedpath",
            constraint=models.UniqueConstraint(fields=("student", "goal"), name="path_is_distinct"),
        ),
        migrations.AddConstraint(
            model_name="repertoireentry",
            constraint=models.UniqueConstraint(
                fields=("student", "piece"), name="entry_is_distinct"
            ),
        ),
        migrations.AddConstraint(
            model_name="tuition",
            constraint=models.UniqueConstraint(
                fields=("teacher", "student"), name="tuition_is_distinct"
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                fields=("tuition", "curriculum"), name="assignment_is_distinct"
            ),
        ),
        migrations.AddConstraint(
            model_name="video",
            constraint=models.UniqueConstraint(
                fields=("piece", "video_id"), name="video_is_distinct"
            ),
        ),
        migrations.AddConstraint(
            model_name="vote",
            constraint=models.UniqueConstraint(fields=("correction", "user"), name="one_vote_each"),
        ),
    ]
