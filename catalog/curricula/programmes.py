"""A curriculum as the programme of an exam or a recital, and checking it as one."""

from catalog.curricula.exam_check import ExamCheck
from catalog.curricula.findings import Finding, within_minutes
from catalog.curricula.models import Item
from catalog.curricula.plan import Plan
from catalog.naming.identity import slug
from catalog.syllabuses.exams import EXAM_KEY, Exam, exam_with_key, exams_to_plan

RECITAL = "recital"
_RECITAL_NAME = "A recital"


def is_a_programme(value: str) -> bool:
    """Whether `Curriculum.programme` may hold it. Its exam's lists may come later."""
    return value == RECITAL or bool(EXAM_KEY.fullmatch(value))


def programme_name(value: str) -> str:
    if value in ("", RECITAL):
        return value and _RECITAL_NAME
    return str(exam_with_key(value) or "An exam")


def programmes_to_plan() -> dict[str, dict[str, str]]:
    """Returns the names of programmes by their values, in groups."""
    return {"No exam": {RECITAL: _RECITAL_NAME}} | {
        edition: {exam.key: str(exam) for exam in exams}
        for edition, exams in exams_to_plan().items()
    }


def check_programme(plan: Plan, exam: Exam | None) -> list[Finding]:
    """`exam` is the one that the curriculum names, if the site has it."""
    programme, limit = plan.curriculum.programme, plan.curriculum.minutes
    items, findings = _each_once(plan.programme) if programme else ([], [])
    if exam:
        if programme.count(":") > 1 and not programme.endswith(exam.key.rpartition(":")[2]):
            told = f"It was planned for an edition that this site lacks, so this is {exam.edition}."
            findings.append(Finding(None, told))
        findings += ExamCheck(exam, items).findings()
    elif programme not in ("", RECITAL):
        findings.append(Finding(None, "Gradus has neither the lists nor the rules of this exam."))
    return [*findings, within_minutes(plan.programme, limit)] if limit else findings


def _each_once(items: list[Item]) -> tuple[list[Item], list[Finding]]:
    """Leave out each item whose music an earlier one has, as itself, its whole or its part."""
    firsts: dict[int | str, Item] = {}
    wholes: dict[int | str, Item] = {}
    distinct, findings = [], []
    for item in items:
        same = item.piece_id or slug(f"{item.composer} {item.title}") or item.title
        whole = item.piece.work_id if item.piece else None
        if same in firsts:
            findings.append(Finding(False, f"{item} is in the programme more than once."))
        elif other := wholes.get(same) or firsts.get(whole or 0):
            findings.append(Finding(False, f"{item} has the same music as {other}."))
        else:
            distinct.append(firsts.setdefault(same, item))
            if whole:
                wholes.setdefault(whole, item)
    return distinct, list(dict.fromkeys(findings))
