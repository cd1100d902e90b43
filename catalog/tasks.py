from uuid import UUID

from celery import shared_task
from celery.signals import task_prerun, worker_process_init
from django.db import close_old_connections

from catalog.analyses import workers
from catalog.corrections import proposing
from catalog.engraving import asking, working
from catalog.imports import jobs as imports
from catalog.imports import notes
from catalog.imports.editions import jobs as editions
from catalog.library import fetching, following
from catalog.links import checking
from catalog.lists import jobs as lists
from catalog.plumbing.broker import BULK, REFRESH_QUEUE_TASK, request_queue_refresh, send_job
from catalog.recordings import excerpts, grading, jobs, recognising
from catalog.retraining import encoders, heads, reanalysing, refreshing
from catalog.review import queue
from catalog.takes import comparing
from catalog.takes import jobs as takes
from catalog.upkeep import housekeeping


@shared_task(name=jobs.GRADE_TASK)
def grade_recording(recording_id: str) -> None:
    if grading.grade_recording(UUID(recording_id)):
        request_queue_refresh()
    asking.ask_for_upload(UUID(recording_id))
    takes.follow_upload(UUID(recording_id))


@shared_task(name=takes.TASK)
def compare_take(take_id: str) -> None:
    comparing.compare_take(UUID(take_id))


@shared_task(name=asking.TASK)
def engrave(engraving_id: str) -> None:
    working.work_on(UUID(engraving_id))


@shared_task(name=asking.BACKGROUND_TASK)
def engrave_next_opening() -> None:
    if working.engrave_next_opening():
        send_job(asking.BACKGROUND_TASK, queue=BULK)


@shared_task(name=excerpts.TASK)
def cut_excerpt() -> None:
    if excerpts.cut_next():
        excerpts.call_worker()


@shared_task(name=recognising.TASK)
def recognise_stored() -> None:
    if recognising.compare_batch():
        send_job(recognising.TASK, queue=BULK)


@shared_task(name=notes.TASK)
def analyse_pending() -> None:
    if notes.analyse_batch():
        send_job(notes.TASK, queue=BULK)


@shared_task(name=imports.TASK)
def continue_import(import_id: int) -> None:
    imports.continue_import(import_id)


@shared_task(name=editions.TASK)
def work_on_edition(load_id: int) -> None:
    editions.work_on(load_id)


@shared_task(name=fetching.TASK)
def fetch_editions() -> None:
    fetching.take_turn()


@shared_task(name="gradus.follow_index")
def follow_index() -> None:
    following.follow_index()


@shared_task(name=lists.TASK)
def match_list(list_id: str) -> None:
    lists.work_on(UUID(list_id))


@shared_task(name="gradus.check_links")
def check_links() -> None:
    checking.check_links()


@shared_task(name="gradus.sweep")
def sweep() -> None:
    jobs.sweep()
    takes.sweep()
    lists.sweep()
    editions.sweep()
    imports.resume_imports()
    fetching.call_worker()
    notes.call_workers()
    reanalysing.call_worker()
    excerpts.call_worker()
    recognising.call_worker()
    asking.sweep()


@shared_task(name=housekeeping.TASK)
def keep_house() -> None:
    housekeeping.keep_house()


@shared_task(name=REFRESH_QUEUE_TASK)
def refresh_queue() -> None:
    queue.refresh_queue()


@shared_task(name=proposing.TELL_TASK, autoretry_for=(OSError,), retry_backoff=60)
def tell_proposer(correction_id: int) -> None:
    proposing.tell_proposer(correction_id)


@shared_task(name=heads.FIT_TASK)
def fit_head(head_id: int) -> None:
    heads.fit_head(head_id)


@shared_task(name=refreshing.REFRESH_TASK)
def refresh_estimates() -> None:
    if refreshing.refresh_batch():
        send_job(refreshing.REFRESH_TASK, queue=BULK)


@shared_task(name=reanalysing.TASK)
def change_encoder() -> None:
    if encoders.work_on_encoders():
        send_job(reanalysing.TASK, queue=BULK)


@task_prerun.connect
def drop_a_dead_connection(**signal: object) -> None:
    """Celery does this only in a forked child. Ours would never get over a database's restart."""
    close_old_connections()


@worker_process_init.connect
def report_for_duty(**signal: object) -> None:
    workers.report_for_duty()
