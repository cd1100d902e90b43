from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from catalog.accounts.models import User
from catalog.corrections.blocking import block_account, report_abuse
from catalog.corrections.models import Comment
from portal.accounts.signed_in import for_members, for_moderators
from portal.corrections.forms import ReportForm
from portal.going_back import go_back, refusal_as_message


@for_members
def report(request: HttpRequest, user: User, member_id: int) -> HttpResponse:
    """The page does not name the account, or anyone could list them all."""
    form = ReportForm(request.POST or None, initial={"page": request.GET.get("page", "")})
    if form.is_valid():
        with refusal_as_message(request):
            report_abuse(get_object_or_404(User, pk=member_id), user, **form.cleaned_data)
            messages.info(request, "Thank you. A moderator will look at it.")
        return redirect("corrections")
    return render(request, "corrections/report.html", {"form": form})


@for_moderators
def block(request: HttpRequest, user: User, member_id: int) -> HttpResponse:
    member = get_object_or_404(User, pk=member_id)
    if request.method != "POST":
        edits = member.edit_set.select_related("piece")[:50]
        return render(request, "corrections/block.html", {"member": member, "edits": edits})
    with refusal_as_message(request):
        undone = block_account(member, user)
        messages.info(request, f"{member} is blocked. Changes undone: {undone.reverted}.")
        for edit in undone.left:
            messages.info(
                request, f"A change to {edit.piece} is left: others have changed it since."
            )
    return redirect("review")


@require_POST
@for_moderators
def hide_comment(request: HttpRequest, user: User, comment_id: int) -> HttpResponse:
    Comment.objects.filter(pk=comment_id).update(is_hidden=True)
    return go_back(request, "corrections")
