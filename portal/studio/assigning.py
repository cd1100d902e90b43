"""Giving pupils curricula and pieces, and ticking what is in the teacher's own words."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.utils.text import get_text_list
from django.views.decorators.http import require_POST

from catalog.accounts.models import User
from catalog.students.repertoire import Status
from catalog.studio.marking import mark_for_pupils, tick_for_pupil
from portal.accounts.signed_in import for_members
from portal.going_back import go_back, refusal_as_message
from portal.pieces.ticks import chosen_pieces, untick
from portal.studio.access import assigned_item_or_404, pupil_or_404


@require_POST
@for_members
def assign(request: HttpRequest, user: User, id: int) -> HttpResponse:
    pupil, field = pupil_or_404(user, id), forms.ModelChoiceField(user.curricula.all())
    try:
        curriculum = field.clean(request.POST.get("curriculum"))
    except forms.ValidationError:
        raise Http404 from None
    if "withdraw" in request.POST:
        pupil.assignments.filter(curriculum=curriculum).delete()
        told = f"“{curriculum}” is withdrawn. {pupil}’s progress is kept, if you assign it again."
    else:
        pupil.assignments.get_or_create(curriculum=curriculum)
        told = f"“{curriculum}” is assigned to {pupil}."
    messages.info(request, told)
    return redirect(pupil)


@require_POST
@for_members
def tick(request: HttpRequest, user: User, id: int, item: int) -> HttpResponse:
    pupil = pupil_or_404(user, id)
    ticked, is_learned = assigned_item_or_404(pupil, item), bool(request.POST.get("status"))
    tick_for_pupil(pupil, ticked, is_learned)
    messages.info(request, f"{ticked}: {'learned' if is_learned else 'not learned yet'}.")
    return go_back(request, pupil.get_absolute_url())


@for_members
def give(request: HttpRequest, user: User) -> HttpResponse:
    """Puts pieces from anywhere in the catalogue into the records of the ticked pupils."""
    pieces = chosen_pieces(request)
    pupils = user.pupils.filter(is_archived=False).select_related("student", "account")
    ticked = set(request.POST.getlist("pupil"))
    chosen, status = [each for each in pupils if str(each.pk) in ticked], request.POST.get("status")
    if chosen and pieces and status in Status.values:
        with refusal_as_message(request):
            mark_for_pupils(chosen, pieces, status)
            names = get_text_list([each.name for each in chosen], "and")
            told = f"{len(pieces)} piece{pluralize(pieces)} for {names}"
            messages.info(request, f"{told}: {Status(status).label.lower()}.")
            return untick(request, redirect("pupils" if chosen[1:] else chosen[0]), pieces)
    elif status:
        messages.error(request, "Nothing was marked. Tick at least one pupil.")
    context = {"pieces": pieces, "pupils": pupils, "chosen": chosen}
    return render(request, "studio/give.html", context)
