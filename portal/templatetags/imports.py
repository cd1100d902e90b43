from typing import Any

from django import template

from catalog.analyses import pending
from catalog.analyses.models import PendingNotes
from catalog.imports.doubts import doubtful_records
from catalog.imports.download import NOTICE
from catalog.imports.models import Import

register = template.Library()


@register.simple_tag
def import_state() -> dict[str, Any]:
    run, waiting = Import.objects.first(), pending.waiting().count()
    return {
        "notice": NOTICE,
        "run": run,
        "waiting": waiting,
        "failed": PendingNotes.objects.exclude(error="").count(),
        "doubtful": doubtful_records().count(),
        "is_busy": waiting or (run and not run.is_finished),
    }
