"""One pupil's record: their page, their details, and exporting, archiving and deleting it."""

import tempfile

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from catalog.accounts.models import User
from catalog.naming.identity import slug
from catalog.personal_data.pupils import export_pupil
from catalog.students.standing import Standing
from catalog.studio.joining import open_invitations, usual_sender
from catalog.studio.progress import progress_in
from catalog.studio.pupils import delete_pupil, revise_pupil, set_archived
from catalog.teaching.overview import glances_at
from portal.accounts.ownership import act_for
from portal.accounts.signed_in import for_members
from portal.boards.choice import board_of
from portal.curricula.matching import found_for
from portal.studio.access import pupil_or_404
from portal.studio.forms import DetailsForm, InvitationForm


@require_safe
@for_members
def pupil(request: HttpRequest, user: User, id: int) -> HttpResponse:
    act_for(request, pupil := pupil_or_404(user, id))
    context = {
        "pupil": pupil,
        "glance": glances_at(user.pupils.filter(pk=id))[0],
        "standing": Standing(pupil.student),
        "progress": progress_in(pupil),
        "curricula": user.curricula.exclude(assignments__pupil=pupil),
        "is_invited": open_invitations().filter(pk=id).exists(),
        "invitation": InvitationForm(initial={"sender": usual_sender(user)}),
        "recordings": pupil.recordings.select_related("analysis"),
        **found_for(request, "", []),
    }
    return render(request, "studio/pupil.html", context)


@for_members
def details(request: HttpRequest, user: User, id: int) -> HttpResponse:
    act_for(request, pupil := pupil_or_404(user, id))
    form = DetailsForm(request.POST or None, pupil, board_of(request))
    if form.is_valid():
        revise_pupil(pupil, form.details)
        messages.info(request, f"{pupil}’s details are saved.")
        return redirect(pupil)
    return render(request, "studio/details.html", {"pupil": pupil, "form": form})


@require_POST
@for_members
def archive(request: HttpRequest, user: User, id: int) -> HttpResponse:
    pupil = pupil_or_404(user, id)
    set_archived(pupil, "back" not in request.POST)
    place = "former pupils, and the record is kept" if pupil.is_archived else "pupils again"
    messages.info(request, f"{pupil} is among your {place}.")
    return redirect(pupil)


@require_safe
@for_members
def export(request: HttpRequest, user: User, id: int) -> FileResponse:
    pupil = pupil_or_404(user, id)
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    export_pupil(pupil, file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{slug(pupil.name) or 'pupil'}.zip")


@for_members
def delete(request: HttpRequest, user: User, id: int) -> HttpResponse:
    pupil = pupil_or_404(user, id)
    if request.method != "POST":
        return render(request, "studio/delete.html", {"pupil": pupil})
    delete_pupil(pupil)
    messages.info(request, f"{pupil}’s record is deleted, with its lessons and takes.")
    return redirect("pupils")
