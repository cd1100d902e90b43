import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0035_tastes_and_audiences"),
    ]

    operations = [
        migrations.CreateModel(
            name="HomeLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "secret",
                    models.CharField(
                        blank=True,
                        help_text="Null if revoked.",
                        max_length=40,
                        null=True,
                        unique=True,
                    ),
                ),
                (
                    "pupil",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="home_link",
                        to="catalog.pupil",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Lesson",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField(help_text="Where the teacher is.")),
                ("note", models.TextField(blank=True, help_text="It goes home.")),
                (
                    "private_note",
                    models.TextField(blank=True, help_text="Only the teacher sees it."),
                ),
                (
                    "revision",
                    models.PositiveIntegerField(default=0, help_text="How often it was saved."),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "pupil",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lessons",
                        to="catalog.pupil",
                    ),
                ),
            ],
            options={
                "ordering": ("-day",),
            },
        ),
        migrations.CreateModel(
            name="Work",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "title",
                    models.CharField(help_text="It outlasts a deleted piece.", max_length=200),
                ),
                (
                    "former_marks",
                    models.JSONField(
                        blank=True,
                        default=dict,
                        help_text="What the repertoire said before its first lesson.",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        blank=True,
                        help_text="Its place in a curriculum, if it is no piece of the catalogue.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="catalog.item",
                    ),
                ),
                (
                    "piece",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="catalog.piece",
                    ),
                ),
                (
                    "pupil",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="works",
                        to="catalog.pupil",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LessonEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("set", "To practise"),
                            ("learned", "Learned"),
                            ("aside", "Put aside"),
                        ],
                        default="set",
                        max_length=10,
                    ),
                ),
                (
                    "bars",
                    models.CharField(blank=True, help_text="As `9–16`, or words.", max_length=40),
                ),
                (
                    "hands",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("separately", "Hands separately"),
                            ("right", "Right hand"),
                            ("left", "Left hand"),
                            ("together", "Hands together"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "tempo",
                    models.PositiveSmallIntegerField(
                        blank=True, help_text="Beats a minute.", null=True
                    ),
                ),
                ("note", models.TextField(blank=True)),
                (
                    "lesson",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="catalog.lesson",
                    ),
                ),
                (
                    "work",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="catalog.work",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "lesson entries",
                "ordering": ("pk",),
            },
        ),
        migrations.AddConstraint(
            model_name="lesson",
            constraint=models.UniqueConstraint(fields=("pupil", "day"), name="one_lesson_a_day"),
        ),
        migrations.AddConstraint(
            model_name="lessonentry",
            constraint=models.UniqueConstraint(
                fields=("lesson", "work"), name="lesson_entry_is_distinct"
            ),
        ),
    ]
