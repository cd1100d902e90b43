from collections import defaultdict

import django.contrib.postgres.fields
from django.db import migrations, models

from catalog.naming.audiences import audience_of


def derive_audiences(apps, schema_editor):
    pieces = apps.get_model("catalog", "Piece").objects
    books, ids = defaultdict(list), defaultdict(list)
    entries = apps.get_model("catalog", "BookEntry").objects
    for piece, title in entries.values_list("piece", "book__title"):
        books[piece].append(title)
    for pk, *facts, arranged in pieces.values_list(
        "pk", "title", "style", "level", "is_arrangement"
    ):
        if audience := audience_of(*facts, is_arrangement=arranged, books=books[pk]):
            ids[audience].append(pk)
    for audience, its in ids.items():
        pieces.filter(pk__in=its).update(audience=audience)


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0034_pupils"),
    ]

    operations = [
        migrations.AddField(
            model_name="piece",
            name="audience",
            field=models.CharField(
                blank=True,
                choices=[("child", "A child"), ("adult", "A teenager or an adult")],
                editable=False,
                help_text="Empty for anyone.",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="student",
            name="audience",
            field=models.CharField(
                blank=True,
                choices=[("child", "A child"), ("adult", "A teenager or an adult")],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="student",
            name="books",
            field=models.ManyToManyField(blank=True, related_name="+", to="catalog.book"),
        ),
        migrations.AddField(
            model_name="student",
            name="moods",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.CharField(
                    choices=[
                        ("calm", "Calm"),
                        ("lyrical", "Lyrical"),
                        ("sad", "Sad"),
                        ("mysterious", "Mysterious"),
                        ("playful", "Playful"),
                        ("lively", "Lively"),
                        ("grand", "Grand"),
                        ("dramatic", "Dramatic"),
                    ],
                    max_length=20,
                ),
                blank=True,
                default=list,
                size=None,
            ),
        ),
        migrations.AddField(
            model_name="student",
            name="styles",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.CharField(
                    choices=[
                        ("classical", "Classical"),
                        ("study", "Study"),
                        ("teaching", "Modern teaching piece"),
                        ("minimalist", "Minimalist"),
                        ("jazz", "Jazz and blues"),
                        ("ragtime", "Ragtime"),
                        ("latin", "Latin"),
                        ("pop", "Pop and rock"),
                        ("film", "Film and television"),
                        ("musicals", "Musicals"),
                        ("games", "Games"),
                        ("folk", "Folk and traditional"),
                        ("hymn", "Hymns and spirituals"),
                        ("christmas", "Christmas"),
                    ],
                    max_length=20,
                ),
                blank=True,
                default=list,
                size=None,
            ),
        ),
        migrations.AddField(
            model_name="student",
            name="tastes_given",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.RunPython(derive_audiences, migrations.RunPython.noop),
    ]
