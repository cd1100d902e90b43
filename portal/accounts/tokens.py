from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from catalog.accounts.models import User
from catalog.accounts.tokens import issue_token
from portal.accounts.signed_in import for_members


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", max_length=100)


@for_members
def tokens(request: HttpRequest, user: User) -> HttpResponse:
    form, issued = TokenForm(request.POST or None), ""
    if form.is_valid():
        form, issued = TokenForm(), issue_token(user, form.cleaned_data["name"])
    context = {"form": form, "issued": issued, "tokens": user.tokens.all()}
    return render(request, "accounts/tokens.html", context)


@require_POST
@for_members
def revoke(request: HttpRequest, user: User, id: int) -> HttpResponse:
    get_object_or_404(user.tokens, pk=id).delete()
    messages.info(request, "The token is revoked.")
    return redirect("tokens")
