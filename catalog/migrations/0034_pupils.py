import django.db.models.deletion
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

CASCADE, SET_NULL = django.db.models.deletion.CASCADE, django.db.models.deletion.SET_NULL


def give_pupils_their_records(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    pupil, student, tick = (apps.get_model("catalog", n) for n in ("Pupil", "Student", "Tick"))
    student.objects.bulk_create(student(pupil=each) for each in pupil.objects.all())
    pupil.objects.filter(account=None).update(invited=models.F("created"))
    for user in set(tick.objects.values_list("user", flat=True)):
        own, _ = student.objects.get_or_create(user_id=user)
        tick.objects.filter(user=user).update(student=own)
    editor.execute("SET CONSTRAINTS ALL IMMEDIATE")  # or the tables cannot be altered below
    editor.execute("SET CONSTRAINTS ALL DEFERRED")


class Migration(migrations.Migration):
    dependencies = [("catalog", "0033_retire_the_first_architecture")]

    operations = [
        migrations.RemoveConstraint("tuition", "tuition_is_distinct"),
        migrations.RemoveConstraint("assignment", "assignment_is_distinct"),
        migrations.RemoveConstraint("tick", "tick_is_distinct"),
        migrations.RemoveConstraint("student", "student_has_one_owner"),
        migrations.RenameModel("Tuition", "Pupil"),
        migrations.RenameField("pupil", "student", "account"),
        migrations.RenameField("assignment", "tuition", "pupil"),
        migrations.AlterField("pupil", "name", models.CharField(max_length=100)),
        migrations.AlterField(
            "pupil",
            "account",
            models.ForeignKey(
                settings.AUTH_USER_MODEL, SET_NULL, blank=True, null=True, related_name="teachers"
            ),
        ),
        migrations.AddField(
            "pupil",
            "grade",
            models.CharField(blank=True, help_text="As `abrsm:3` or `faber:2a`.", max_length=40),
        ),
        migrations.AddField(
            "pupil",
            "book",
            models.ForeignKey("catalog.book", SET_NULL, blank=True, null=True, related_name="+"),
        ),
        migrations.AddField("pupil", "exam_date", models.DateField(blank=True, null=True)),
        migrations.AddField(
            "pupil",
            "is_archived",
            models.BooleanField(default=False, help_text="They no longer come to lessons."),
        ),
        migrations.AddField(
            "pupil",
            "invited",
            models.DateTimeField(editable=False, help_text="Until it is accepted.", null=True),
        ),
        migrations.AddField(
            "pupil",
            "invited_by",
            models.CharField(
                blank=True, help_text="The teacher, as the pupil knows them.", max_length=100
            ),
        ),
        migrations.AddField(
            "student",
            "pupil",
            models.OneToOneField("catalog.pupil", CASCADE, blank=True, null=True),
        ),
        migrations.AddField(
            "tick",
            "student",
            models.ForeignKey("catalog.student", CASCADE, null=True, related_name="ticks"),
        ),
        migrations.RunPython(give_pupils_their_records),
        migrations.RemoveField("tick", "user"),
        migrations.AlterField(
            "tick", "student", models.ForeignKey("catalog.student", CASCADE, related_name="ticks")
        ),
        migrations.AddConstraint(
            "pupil",
            models.UniqueConstraint(fields=("teacher", "account"), name="account_joins_once"),
        ),
        migrations.AddConstraint(
            "assignment",
            models.UniqueConstraint(fields=("pupil", "curriculum"), name="assignment_is_distinct"),
        ),
        migrations.AddConstraint(
            "tick", models.UniqueConstraint(fields=("student", "item"), name="tick_is_distinct")
        ),
        migrations.AddConstraint(
            "student",
            models.CheckConstraint(
                condition=(
                    (models.Q(user__isnull=True) ^ models.Q(visitor__isnull=True))
                    & models.Q(pupil=None)
                )
                | models.Q(user=None, visitor=None, pupil__isnull=False),
                name="student_has_one_owner",
            ),
        ),
    ]
