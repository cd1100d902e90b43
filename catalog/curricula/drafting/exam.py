"""Choosing a programme from an exam's lists, by its rules and from as few books as will do."""

from collections import Counter
from functools import cached_property

from django.db.models import Q

from catalog.curricula.drafting.chooser import Chooser
from catalog.curricula.drafting.reasons import described
from catalog.curricula.drafting.stock import is_too_young
from catalog.curricula.models import ROLE_OF_LIST, Item
from catalog.curricula.slots import Purpose, Slot
from catalog.pieces.conversion import listed_at
from catalog.pieces.list_names import ETUDE, list_label
from catalog.pieces.models import LISTED, Piece
from catalog.pieces.queries import listed_pieces
from catalog.students.repertoire import Feel, Status
from catalog.syllabuses.exams import Exam
from catalog.syllabuses.lists import list_names_at
from catalog.syllabuses.rules import ANY, OWN

DIPLOMA_LEVEL = 9
IN_HAND = 6  # what it adds to a piece's worth that the pupil is learning it, or wants to


class Programme:
    def __init__(self, exam: Exam, chooser: Chooser) -> None:
        self.exam, self.chooser, self.stock = exam, chooser, chooser.stock
        self.level = exam.grade.pianists_level
        self.listed = list_names_at(exam.syllabus, exam.grade)

    @cached_property
    def lists(self) -> list[str]:
        """The list of each place. With no rule, there is one for each lettered list."""
        if self.exam.rule:
            return [slot.list_name for slot in self.exam.rule.slots]
        letters = sorted(ROLE_OF_LIST.keys() & set().union(*self.listed.values()) - {ETUDE})
        return letters if len(letters) > 1 else [ANY] * (4 if self.level >= DIPLOMA_LEVEL else 3)

    def choose(self, places: list[int], *, strictly: bool = False) -> dict[int, Item]:
        """Fills those of the places that can be filled, and puts their books on the shelf.

        Unless `strictly`, a piece that the brief would not allow is better than none.
        """
        self._shelve(places)
        chosen, chooser = {}, self.chooser
        for place in places:
            later = [each for each in places if each > place]
            fitting = [p for p in self._for(place) if not chooser.variety.has_the_music_of(p)]
            if not fitting:
                continue
            piece = max(fitting, key=lambda each: self._rank(each, place, later))
            if strictly and not all(self._rank(piece, place, later)[:3]):
                continue
            chooser.programme[place] = piece
            chooser.variety.reserve(piece)
            chosen[place] = item = self._item(place, piece)
            if item.book_id:
                chooser.shelf.add(item.book_id)
        return chosen

    @cached_property
    def _in_hand(self) -> set[int]:
        entries = self.stock.standing.entries.filter(status__in=(Status.LEARNING, Status.WANT))
        return set(entries.exclude(feel=Feel.HARD).values_list("piece", flat=True))

    @cached_property
    def _pieces(self) -> list[Piece]:
        wanted = Q(pk__in=self.listed)
        if OWN in self.lists:
            wanted |= LISTED & listed_at(self.exam.board, self.exam.grade)
        done = self.stock.standing.entries.exclude(piece__in=self._in_hand).values("piece")
        return self.stock.load(listed_pieces().filter(wanted, is_duet=False).exclude(pk__in=done))

    @cached_property
    def _suitable(self) -> set[int]:
        ids = [each.pk for each in self._pieces if not is_too_young(each, self.stock.brief)]
        allowed = Piece.objects.filter(self.stock.allowed, pk__in=ids)
        return (set(allowed.values_list("pk", flat=True)) - self.stock.carols) | self._in_hand

    def _for(self, place: int) -> list[Piece]:
        name = self.lists[place]
        if name in (OWN, ANY):
            return [each for each in self._pieces if name == OWN or each.pk in self.listed]
        return [each for each in self._pieces if name in self.listed.get(each.pk, ())]

    def _shelve(self, places: list[int]) -> None:
        """Adds the book that fills most of the open places, until none fills two."""
        shelf, books, most = self.chooser.shelf, self.stock.books, self.stock.brief.most_books
        needed = Counter(self.lists[place] for place in places)
        held = {name: self._holdings(self.lists.index(name)) for name in needed}
        while most is None or len(shelf - self.stock.owned) < most:
            lacking = needed - Counter({n: sum(held[n][book] for book in shelf) for n in needed})
            gains = {
                book: sum(min(held[name][book], count) for name, count in lacking.items())
                for name in lacking
                for book in sorted(held[name].keys() - shelf)
            }
            best = max(
                gains,
                key=lambda book: (
                    gains[book],
                    books[book].board == self.exam.board.key,
                    sum(each[book] for each in held.values()),
                ),
                default=None,
            )
            if not best or gains[best] < 2:
                return
            shelf.add(best)

    def _holdings(self, place: int) -> Counter[int]:
        """How many suitable pieces for the place each book has."""
        pieces = [each for each in self._for(place) if each.pk in self._suitable]
        return Counter(entry.book_id for each in pieces for entry in self.stock.entries[each.pk])

    def _rank(self, piece: Piece, place: int, later: list[int]) -> tuple[bool, bool, bool, float]:
        """The rules come first, then the brief, and then what makes a good programme."""
        others, brief = self.chooser.programme.values(), self.stock.brief
        merit = (
            self.stock.worth[piece.pk]
            + self.chooser.convenience(piece)
            + IN_HAND * (piece.pk in self._in_hand)
            + 0.8 * (piece.style in brief.styles)
            + 0.3 * any(each in piece.techniques for each in brief.techniques)
            - 0.5 * abs((piece.difficulty or self.level) - self.level)
            - 0.5 * (bool(self._limit) and not piece.seconds)
            - sum(2 * (each.composer_id == piece.composer_id) for each in others)
            - sum(0.8 * (bool(each.form) and each.form == piece.form) for each in others)
            - sum(0.3 * (each.mood == piece.mood) for each in others)
            - sum(0.8 * (each.is_arrangement and piece.is_arrangement) for each in others)
            - sum((each.era == piece.era) * (self.lists[place] in (ANY, OWN)) for each in others)
        )
        bought = len(self.chooser.shelf - self.stock.owned)
        has_room = brief.most_books is None or bought < brief.most_books
        is_traced = piece.pk in self.stock.free or bool(self.stock.entries[piece.pk])
        is_within = self.chooser.is_at_hand(piece) or (has_room and is_traced)
        return (
            self._is_in_time(piece, place, later),
            piece.pk in self._suitable,
            is_within or brief.most_books is None,
            merit,
        )

    @property
    def _limit(self) -> int:
        return 60 * (self.exam.rule.minutes or 0) if self.exam.rule else 0

    def _is_in_time(self, piece: Piece, place: int, later: list[int]) -> bool:
        """Whether it leaves each later place most of an even share of the time limit."""
        timed = [index for index, name in enumerate(self.lists) if name != ETUDE]
        if not self._limit or place not in timed:
            return True
        share = self._limit / len(timed)
        others = [each for index, each in self.chooser.programme.items() if index in timed]
        used = sum(each.seconds or share for each in (*others, piece))
        return used + 0.8 * share * len(set(later) & set(timed)) <= self._limit

    def _item(self, place: int, piece: Piece) -> Item:
        name = self.lists[place]
        what = {OWN: "as the own choice", ANY: "from its lists", ETUDE: "from the études"}.get(name)
        why = f"For the exam, {what or f'from {list_label(name)}'}: {described(piece)}."
        if piece.pk not in self._suitable:
            why += " Nothing else on the list fits the brief better."
        role = Item.Role.OWN_CHOICE if name == OWN else ROLE_OF_LIST.get(name, Item.Role.ANY)
        slot = Slot(Purpose.EXAM, self.level, place=place)
        return self.chooser.item_for(slot, piece, why, role=role)
