from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from catalog.accounts.first_admin import create_first_admin, invitation_holds
from catalog.accounts.models import User


class FirstAdminForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ("username",)


@never_cache
def first_admin(request: HttpRequest, token: str) -> HttpResponse:
    if invitation_holds(token):
        form = FirstAdminForm(request.POST if request.method == "POST" else None, label_suffix="")
        if not form.is_valid():
            return render(request, "accounts/first_admin.html", {"form": form})
        admin = form.save(commit=False)
        if create_first_admin(admin):
            login(request, admin, "django.contrib.auth.backends.ModelBackend")
            messages.info(request, "You are the admin of this site, and signed in.")
            return redirect("home")
    return render(request, "accounts/link_spent.html", status=404)
