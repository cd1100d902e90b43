"""The page that shows all of a teacher's pupils."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from catalog.accounts.models import User
from catalog.teaching.overview import VIEWS, glances_at
from portal.accounts.ownership import user_of
from portal.accounts.signed_in import for_members


@never_cache
@require_safe
def teaching(request: HttpRequest) -> HttpResponse:
    """Where “Teach” leads: to the pupils of a teacher who has any, or else to curricula."""
    user = user_of(request)
    return redirect("pupils" if user and user.pupils.exists() else "teach")


@require_safe
@for_members
def overview(request: HttpRequest, user: User) -> HttpResponse:
    glances = glances_at(user.pupils.filter(is_archived=False))
    narrowed = {key: view.of(glances) for key, view in VIEWS.items()}
    shown = request.GET["show"] if narrowed.get(request.GET.get("show", "")) else ""
    context = {
        "glances": narrowed.get(shown, glances),
        "total": len(glances),
        "shown": shown,
        "views": [(key, VIEWS[key].name, len(found)) for key, found in narrowed.items() if found],
        "archived": user.pupils.filter(is_archived=True),
    }
    return render(request, "studio/overview.html", context)
