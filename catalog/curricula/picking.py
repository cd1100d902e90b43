"""Making an exam programme from pieces picked on a grade's lists, and changing it in that way."""

from catalog.accounts.models import User
from catalog.curricula.editing import add_items, add_unit, changing, create_curriculum, set_removed
from catalog.curricula.models import ROLE_OF_LIST, Curriculum, Item, Unit
from catalog.curricula.plan import Plan
from catalog.curricula.programmes import programme_name
from catalog.pieces.list_names import list_order
from catalog.pieces.models import Piece
from catalog.syllabuses.exams import Exam
from catalog.syllabuses.lists import list_names_at

UNIT = "Pieces"


def make_programme(owner: User, exam: Exam, picked: list[Piece]) -> Curriculum:
    units = [(Unit(title=UNIT), _items(exam, picked))]
    return create_curriculum(owner, str(exam), units, programme=exam.key)


def pick_again(curriculum: Curriculum, exam: Exam, shown: list[Piece], picked: list[Piece]) -> None:
    """Carries out what changed since `shown` were ticked, and makes it a programme for the exam.

    Anything else in the curriculum stays. A piece that is picked again comes back with its notes.
    """
    with changing(curriculum):
        curriculum.refresh_from_db()
        if curriculum.title == programme_name(curriculum.programme):
            curriculum.title = str(exam)
        curriculum.programme = exam.key
        curriculum.save(update_fields=["title", "programme"])
        plan = Plan.of(curriculum)
        for item in plan.programme:
            if item.piece in shown and item.piece not in picked:
                set_removed(item, True)
        removed = {each.piece: each for each in reversed(plan.removed) if isinstance(each, Item)}
        others = {each.piece: each for each in plan.items}
        programme = [each.piece for each in plan.programme]
        new = [piece for piece in picked if piece not in shown and piece not in programme]
        for item in _items(exam, new):
            if plan.leads_to_an_exam:
                item.role = item.role or Item.Role.ANY
            if former := others.get(item.piece) or removed.get(item.piece):
                set_removed(former, False)
                if plan.leads_to_an_exam:
                    Item.objects.filter(pk=former.pk, role="").update(role=item.role, slot={})
            else:
                _add_in_order(curriculum, item)


def _items(exam: Exam, pieces: list[Piece]) -> list[Item]:
    """Marks each with its list, unless it is on several."""
    listed = list_names_at(exam.syllabus, exam.grade)
    lists = {piece: sorted(listed.get(piece.pk, [""]), key=list_order) for piece in pieces}
    return [
        Item(piece=piece, role="" if names[1:] else ROLE_OF_LIST.get(names[0], ""))
        for piece, names in sorted(lists.items(), key=lambda each: list_order(each[1][0]))
    ]


def _add_in_order(curriculum: Curriculum, item: Item) -> None:
    """Adds it to the unit in which the programme begins, before any piece of a later list."""
    plan = Plan.of(curriculum)
    units = plan.units or {add_unit(curriculum, UNIT): []}
    begun = [each.unit for each in plan.programme] if plan.leads_to_an_exam else []
    others = units[unit := next(iter(begun or units))]
    later = (
        each.pk
        for each in others
        if item.role and list_order(each.list_name) > list_order(item.list_name)
    )
    add_items(unit, [item], next(later, None))
