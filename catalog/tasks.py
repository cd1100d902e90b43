from uuid import UUID

from celery import shared_task

from catalog.analyses import pending
from catalog.analyses.analyser import analyser
from catalog.broker import BULK, remind
from catalog.imports import jobs as imports
from catalog.links import checking
from catalog.recordings import grading, jobs


@shared_task(name=jobs.GRADE_TASK)
def grade_recording(recording_id: str) -> None:
    grading.grade_recording(UUID(recording_id))


@shared_task(name=pending.TASK)
def analyse_pending() -> None:
    if pending.analyse_batch():
        remind(pending.TASK, queue=BULK)


@shared_task(name=imports.TASK)
def continue_import(import_id: int) -> None:
    imports.continue_import(import_id)


@shared_task(name="gradus.check_links")
def check_links() -> None:
    checking.check_links()


@shared_task(name="gradus.sweep")
def sweep() -> None:
    jobs.sweep()
    imports.resume_imports()
    pending.call_workers()


@shared_task(name="gradus.warm_up")
def warm_up() -> None:
    """Loads the models before the first visitor has to wait for them."""
    analyser()
