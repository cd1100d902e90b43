from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from catalog.accounts.models import User
from catalog.curricula.models import Item
from catalog.students.repertoire import student_for
from catalog.studio import joining
from catalog.studio.joining import accept_invitation, end_joining, open_invitations
from catalog.studio.marking import set_ticked
from catalog.studio.models import Assignment, Pupil
from catalog.studio.progress import progress_in
from catalog.studio.pupils import add_pupil
from portal.accounts.signed_in import for_members
from portal.going_back import refusal_as_message
from portal.studio.access import pupil_or_404


class InvitationForm(forms.ModelForm[Pupil]):
    class Meta:
        model = Pupil
        fields = ("name",)


@require_POST
@for_members
def invite(request: HttpRequest, user: User) -> HttpResponse:
    form = InvitationForm(request.POST, instance=Pupil(teacher=user))
    if not form.is_valid():
        messages.error(request, "Give the student a name, of at most 100 characters.")
        return redirect("teach")
    joining.invite(pupil := add_pupil(user, form.cleaned_data["name"]))
    return redirect(pupil)


@for_members
def join(request: HttpRequest, user: User, token: str) -> HttpResponse:
    if accepted := user.teachers.filter(token=token).first():
        return redirect("teacher", accepted.pk)
    invitation = open_invitations().filter(token=token).select_related("teacher").first()
    if invitation and request.method == "POST":
        with refusal_as_message(request):
            accept_invitation(invitation, user)
            return redirect("teacher", invitation.pk)
    return render(
        request, "studio/join.html", {"invitation": invitation}, status=200 if invitation else 404
    )


@require_safe
@for_members
def pupil(request: HttpRequest, user: User, id: int) -> HttpResponse:
    pupil = pupil_or_404(user, id)
    context = {
        "pupil": pupil,
        "is_open": open_invitations().filter(pk=id).exists(),
        "progress": progress_in(pupil),
        "curricula": user.curricula.exclude(assignments__pupil=pupil),
        "recordings": pupil.recordings.select_related("analysis"),
    }
    return render(request, "studio/pupil.html", context)


@require_POST
@for_members
def assign(request: HttpRequest, user: User, id: int) -> HttpResponse:
    pupil = pupil_or_404(user, id)
    try:
        curriculum = forms.ModelChoiceField(user.curricula.all()).clean(
            request.POST.get("curriculum")
        )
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


@for_members
def teacher(request: HttpRequest, user: User, id: int) -> HttpResponse:
    """Show a student their lessons. A POST says which recordings are shared."""
    pupil = get_object_or_404(user.teachers, pk=id)
    recordings = user.recording_set.filter(analysis__isnull=False)
    if request.method == "POST":
        ticked = request.POST.getlist("recording")
        pupil.recordings.set([each for each in recordings if str(each.pk) in ticked])
        messages.info(
            request,
            f"{pupil.teacher} can now open the ticked recordings and scores, and no others.",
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
    assignment = get_object_or_404(Assignment, pk=id, pupil__account=user)
    ticked = get_object_or_404(Item, pk=item, unit__curriculum=assignment.curriculum)
    set_ticked(student_for(user), ticked, is_learned := bool(request.POST.get("status")))
    messages.info(request, f"{ticked}: {'learned' if is_learned else 'not learned yet'}.")
    return redirect("teacher", assignment.pupil_id)


@require_POST
@for_members
def end(request: HttpRequest, user: User, id: int) -> HttpResponse:
    pupil = get_object_or_404(Pupil, Q(teacher=user) | Q(account=user), pk=id)
    end_joining(pupil)
    messages.info(request, "It is ended, and nothing is shared any longer.")
    return redirect("teach" if pupil.teacher == user else "repertoire")
