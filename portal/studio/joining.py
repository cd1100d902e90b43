"""Inviting a pupil's own account, and the pupil's side of the record once it has joined."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from catalog.accounts.models import User
from catalog.students.repertoire import student_for
from catalog.studio import joining
from catalog.studio.marking import set_ticked
from catalog.studio.models import LONGEST_NAME
from catalog.studio.progress import progress_in
from portal.accounts.ownership import user_of
from portal.accounts.signed_in import for_members
from portal.going_back import refusal_as_message
from portal.studio.access import assigned_item_or_404, joined_or_404, pupil_or_404
from portal.studio.forms import InvitationForm


@require_POST
@for_members
def invite(request: HttpRequest, user: User, id: int) -> HttpResponse:
    pupil, form = pupil_or_404(user, id), InvitationForm(request.POST)
    if form.is_valid():
        with refusal_as_message(request):
            joining.invite(pupil, form.cleaned_data["sender"])
    else:
        messages.error(request, f"Say who it is from, in at most {LONGEST_NAME} characters.")
    return redirect(f"{pupil.get_absolute_url()}#account")


@require_POST
@for_members
def end(request: HttpRequest, user: User, id: int) -> HttpResponse:
    pupil = pupil_or_404(user, id)
    joining.end_joining(pupil)
    ended = "Nothing is shared any longer" if pupil.account else "The invitation no longer works"
    messages.info(request, f"{ended}. You keep your own record of {pupil}.")
    return redirect(pupil)


@never_cache
def join(request: HttpRequest, token: str) -> HttpResponseBase:
    """Shows who an invitation is from, also before signing in. A POST accepts it."""
    user = user_of(request)
    if user and (accepted := user.teachers.filter(token=token).first()):
        return redirect("teacher", accepted.pk)
    if request.method == "POST":
        return _accept(request, token)
    return _invitation(request, token)


@for_members
def _accept(request: HttpRequest, user: User, token: str) -> HttpResponse:
    if invitation := joining.open_invitations().filter(token=token).first():
        with refusal_as_message(request):
            joining.accept_invitation(invitation, user)
            return redirect("teacher", invitation.pk)
    return _invitation(request, token)


def _invitation(request: HttpRequest, token: str) -> HttpResponse:
    invitation = joining.open_invitations().filter(token=token).first()
    status = 200 if invitation else 404
    response = render(request, "studio/join.html", {"invitation": invitation}, status=status)
    response["X-Robots-Tag"] = "noindex"
    return response


@for_members
def teacher(request: HttpRequest, user: User, id: int) -> HttpResponse:
    """Shows a student what their teacher has assigned. A POST says which recordings are shared."""
    pupil = joined_or_404(user, id)
    recordings = user.recording_set.filter(analysis__isnull=False)
    if request.method == "POST":
        ticked = request.POST.getlist("recording")
        pupil.recordings.set([each for each in recordings if str(each.pk) in ticked])
        messages.info(
            request,
            f"{pupil.teachers_name} can now open the ticked recordings and scores, and no others.",
        )
        return redirect("teacher", id)
    context = {
        "pupil": pupil,
        "progress": progress_in(pupil),
        "recordings": recordings,
        "shared": set(pupil.recordings.all()),
    }
    return render(request, "studio/teacher.html", context)


@require_POST
@for_members
def tick(request: HttpRequest, user: User, id: int, item: int) -> HttpResponse:
    pupil = get_object_or_404(user.teachers, assignments=id)
    ticked, is_learned = assigned_item_or_404(pupil, item), bool(request.POST.get("status"))
    set_ticked(student_for(user), ticked, is_learned)
    messages.info(request, f"{ticked}: {'learned' if is_learned else 'not learned yet'}.")
    return redirect("teacher", pupil.pk)


@require_POST
@for_members
def leave(request: HttpRequest, user: User, id: int) -> HttpResponse:
    joining.end_joining(joined_or_404(user, id))
    messages.info(request, "It is ended, and nothing is shared any longer. Your marks stay yours.")
    return redirect("repertoire")
