from uuid import UUID

from celery import shared_task

from catalog.recordings import grading, jobs


@shared_task(name=jobs.GRADE_TASK)
def grade_recording(recording_id: str) -> None:
    grading.grade_recording(UUID(recording_id))


@shared_task(name="gradus.sweep")
def sweep() -> None:
    jobs.sweep()


@shared_task(name="gradus.warm_up")
def warm_up() -> None:
    """Loads the models before the first visitor has to wait for them."""
    grading.analyser()
