"""Whose lesson it is, and whose week an address opens."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, Concatenate, ParamSpec

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from catalog.accounts.models import User
from catalog.lessons.home_links import pupil_with_link, secret_of
from catalog.lessons.models import Lesson, LessonEntry, Outcome, Work
from catalog.lessons.reading import lessons_of
from catalog.studio.models import Pupil
from portal.accounts.signed_in import for_members
from portal.outages import refusal_for_a_program

P = ParamSpec("P")
LONGEST_ID = 18  # digits; a link's secret is longer
LINK_IS_GONE = "This link no longer works. Your teacher can send you a new one."


def lesson_or_404(teacher: User, id: int) -> Lesson:
    return get_object_or_404(Lesson, pk=id, pupil__teacher=teacher)


def link_for_home(request: HttpRequest, pupil: Pupil) -> str | None:
    secret = secret_of(pupil)
    return secret and request.build_absolute_uri(reverse("week", args=[secret]))


@dataclass(frozen=True)
class Home:
    """One pupil's week, and the part of the address by which it was reached."""

    pupil: Pupil
    link: str

    @property
    def is_by_account(self) -> bool:
        return _is_an_id(self.link)

    @property
    def url(self) -> str:
        return reverse("week", args=[self.link])

    @property
    def prefix(self) -> str:
        """Goes before the address of a score's picture, to reach it through this link."""
        return self.url.removesuffix("/")

    @cached_property
    def lesson(self) -> Lesson | None:
        """The latest, which is the only one that home sees."""
        return lessons_of(self.pupil).first()

    def entries(self, outcome: str = Outcome.SET) -> list[LessonEntry]:
        entries = self.lesson.entries.all() if self.lesson else ()
        return [entry for entry in entries if entry.outcome == outcome]

    def entry(self, work_id: int) -> LessonEntry:
        """Answers 404 unless the work is set for this week."""
        for entry in self.entries():
            if entry.work_id == work_id:
                return entry
        raise Http404

    def work(self, id: int) -> Work:
        return self.entry(id).work


def for_home(
    view: Callable[Concatenate[HttpRequest, Home, P], HttpResponseBase],
) -> Callable[..., HttpResponseBase]:
    """Hands the view the `Home` that the address's `link` opens. It signs nobody in.

    `link` is the secret of a link for home. Or it is a pupil's id, which opens only for their
    teacher and for the account that has joined their record.
    """

    @wraps(view)
    def opened(request: HttpRequest, link: str, *args: Any, **kwargs: Any) -> HttpResponseBase:
        def signed_in(request: HttpRequest, user: User) -> HttpResponseBase:
            is_theirs = Q(teacher=user) | Q(account=user, is_archived=False)
            pupil = get_object_or_404(Pupil, is_theirs, pk=link)
            return view(request, Home(pupil, link), *args, **kwargs)

        if _is_an_id(link):
            return for_members(signed_in)(request)
        if pupil := pupil_with_link(link):
            return view(request, Home(pupil, link), *args, **kwargs)
        return refusal_for_a_program(request, LINK_IS_GONE, 404) or render(
            request, "lessons/gone.html", status=404
        )

    return opened


def _is_an_id(link: str) -> bool:
    return link.isdecimal() and len(link) <= LONGEST_ID
