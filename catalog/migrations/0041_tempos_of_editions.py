"""Has the workers read again the scores of the library that were stored without their tempos."""

from django.apps.registry import Apps
from django.db import migrations


def queue_editions(apps: Apps, schema_editor: object) -> None:
    """Each keeps its id, and until its turn its notes, analysis and engravings."""
    read = apps.get_model("catalog", "Rendition").objects.filter(
        source="Library", is_score=True, status="done", bars__isnull=False
    )
    read.exclude(bars__has_key="tempos").update(status="queued", attempts=0, progress=0)


class Migration(migrations.Migration):
    dependencies = [("catalog", "0040_books_in_lessons")]

    operations = [migrations.RunPython(queue_editions, migrations.RunPython.noop)]
