"""Who may see a take, its sound and its reference. What is not the asker's is not there."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.cache import add_never_cache_headers

from catalog.takes.models import Study, Take
from catalog.takes.queries import studies_at_home, studies_led_by, takes_in
from portal.accounts.ownership import owner_of
from portal.lessons.access import Home, for_home

P = ParamSpec("P")


@dataclass(frozen=True)
class Viewer:
    """Somebody with their own studies and their pupils', or a pupil at home with this week's."""

    studies: QuerySet[Study]
    home: Home | None = None

    @classmethod
    def of(cls, request: HttpRequest) -> Self:
        return cls(studies_led_by(owner_of(request)))

    @classmethod
    def at(cls, home: Home) -> Self:
        return cls(studies_at_home(home.pupil), home)

    def study(self, id: UUID) -> Study:
        return get_object_or_404(self.studies.select_related("piece__composer", "pupil"), pk=id)

    def take(self, id: UUID) -> Take:
        return get_object_or_404(takes_in(self.studies), pk=id)

    def may_delete(self, take: Take) -> bool:
        """From home, only until the teacher has opened it."""
        return not self.home or take.is_new

    def url(self, name: str, id: UUID | int) -> str:
        """The address by which this viewer reaches it."""
        return reverse(name, args=[self.home.link, id] if self.home else [id])

    @property
    def context(self) -> dict[str, Any]:
        base = "lessons/home_base.html" if self.home else "base.html"
        return {"viewer": self, "home": self.home, "base": base}


def for_viewers(
    view: Callable[Concatenate[HttpRequest, Viewer, P], HttpResponseBase],
) -> Callable[..., HttpResponseBase]:
    """Hands the view its `Viewer`: the home that the address's `link` opens, or else the asker."""

    @for_home
    def at_home(request: HttpRequest, home: Home, /, *args: Any, **kwargs: Any) -> HttpResponseBase:
        return view(request, Viewer.at(home), *args, **kwargs)

    @wraps(view)
    def opened(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if "link" in kwargs:
            return at_home(request, *args, **kwargs)
        response = view(request, Viewer.of(request), *args, **kwargs)
        add_never_cache_headers(response)
        return response

    return opened
