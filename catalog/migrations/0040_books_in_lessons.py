from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("catalog", "0039_stand_ins_on_paths")]

    operations = [
        migrations.AddField(
            model_name="work",
            name="is_a_book",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="Its lessons set pages in the place of bars.",
            ),
        ),
    ]
