from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from catalog.accounts.models import User
from catalog.accounts.standing import ESTABLISHED_AFTER, is_established
from catalog.corrections import proposing
from catalog.corrections.models import Correction
from catalog.corrections.opinions import FEELINGS, give_opinion
from catalog.pieces.changes import reversed_changes, revert
from catalog.pieces.models import Edit
from catalog.review.queue import request_refresh
from inference.errors import UnusableInput
from portal.accounts.ownership import user_of
from portal.accounts.signed_in import for_members, for_moderators
from portal.corrections.forms import KINDS, CommentForm
from portal.going_back import go_back, refusal_as_message
from portal.pieces.views import piece_or_404, visible_piece

PAGE_SIZE = 25


@for_members
def propose(request: HttpRequest, user: User, slug: str) -> HttpResponse:
    piece, kind = piece_or_404(slug), request.GET.get("kind", "level")
    if kind not in KINDS:
        raise Http404
    form = KINDS[kind](piece, request.POST or None)
    if form.is_valid():
        try:
            return redirect(
                proposing.propose_correction(
                    piece, form.changes(), form.cleaned_data["reason"], user
                )
            )
        except UnusableInput as error:
            form.add_error(None, str(error))
    kinds = {name: each.heading for name, each in KINDS.items()}
    if not (piece.videos.exists() or piece.recordings.exists()):
        del kinds["recording"]
    return render(
        request,
        "corrections/propose.html",
        {"piece": piece, "form": form, "kind": kind, "kinds": kinds},
    )


@never_cache
@require_safe
def corrections(request: HttpRequest) -> HttpResponse:
    user = user_of(request) if "mine" in request.GET else None
    listed = (
        user.corrections.all()
        if user
        else Correction.objects.filter(status__in=Correction.UNDECIDED)
    )
    page = Paginator(listed.select_related("piece__composer", "proposer"), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    if user:
        user.corrections.filter(pk__in=[each.pk for each in page]).update(is_news=False)
    return render(request, "corrections/list.html", {"page": page, "is_mine": bool(user)})


@never_cache
@require_safe
def correction(request: HttpRequest, correction_id: int) -> HttpResponse:
    correction, user = get_object_or_404(Correction, pk=correction_id), user_of(request)
    if user and correction.is_news:
        user.corrections.filter(pk=correction_id).update(is_news=False)
    context = {
        "correction": correction,
        "votes": correction.votes.select_related("user").order_by("pk"),
        "is_new": user and not is_established(user),
        "days": ESTABLISHED_AFTER.days,
        "needed": proposing.VOTES_NEEDED,
        "comments": correction.comments.filter(is_hidden=False).select_related("user"),
        "form": CommentForm(),
    }
    return render(request, "corrections/correction.html", context)


@require_POST
@for_members
def vote(request: HttpRequest, user: User, correction_id: int) -> HttpResponse:
    correction = get_object_or_404(Correction, pk=correction_id)
    with refusal_as_message(request):
        if request.POST.get("answer") in ("yes", "no"):
            proposing.cast_vote(correction, user, request.POST["answer"] == "yes")
    return redirect(correction)


@require_POST
@for_members
def comment(request: HttpRequest, user: User, correction_id: int) -> HttpResponse:
    correction, form = get_object_or_404(Correction, pk=correction_id), CommentForm(request.POST)
    with refusal_as_message(request):
        if not form.is_valid():
            raise UnusableInput("A comment needs some text, of at most 2,000 characters.")
        proposing.add_comment(correction, user, form.cleaned_data["text"])
    return redirect(correction)


@require_POST
@for_moderators
def decide(request: HttpRequest, user: User, correction_id: int) -> HttpResponse:
    correction = get_object_or_404(Correction, pk=correction_id)
    with refusal_as_message(request):
        proposing.decide_correction(correction, user, request.POST.get("answer") == "yes")
    return redirect(correction)


@require_POST
@for_members
def withdraw(request: HttpRequest, user: User, correction_id: int) -> HttpResponse:
    correction = get_object_or_404(user.corrections, pk=correction_id)
    with refusal_as_message(request):
        proposing.withdraw_correction(correction)
    return redirect(correction)


@require_safe
def history(request: HttpRequest, slug: str) -> HttpResponse:
    piece = visible_piece(request, slug)
    edits = Edit.objects.filter(piece__in=[piece, *piece.duplicates.all()]).select_related(
        "author", "correction"
    )
    page = Paginator(edits, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "corrections/history.html", {"piece": piece, "page": page})


@require_POST
@for_members
def undo(request: HttpRequest, user: User, edit_id: int) -> HttpResponse:
    """A moderator reverts; anyone else proposes to."""
    edit, form = get_object_or_404(Edit, pk=edit_id), CommentForm(request.POST)
    reason = form.cleaned_data["text"][:1000] if form.is_valid() else ""
    with refusal_as_message(request):
        if not user.is_staff:
            changes = reversed_changes(edit)
            return redirect(
                proposing.propose_correction(edit.piece, changes, reason or "A revert.", user)
            )
        revert(edit, user, reason)
        request_refresh()
        messages.info(request, "The change is reverted.")
    return redirect("history", edit.piece.slug)


@require_POST
@for_members
def opine(request: HttpRequest, user: User, slug: str) -> HttpResponse:
    piece = piece_or_404(slug)
    with refusal_as_message(request):
        give_opinion(
            piece, user, {str(each): each for each in FEELINGS}.get(request.POST.get("feeling", ""))
        )
    return go_back(request, piece.get_absolute_url())
