from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.urls import reverse
from django.utils.html import format_html

from catalog.accounts.models import User


@admin.register(User)
class MemberAdmin(UserAdmin[User]):
    list_display = (
        "username",
        "email",
        "date_joined",
        "is_staff",
        "is_trusted",
        "is_active",
        "block",
    )
    fieldsets = (*(UserAdmin.fieldsets or ()), ("Gradus", {"fields": ("is_trusted", "board")}))

    def block(self, user: User) -> str:
        return format_html('<a href="{}">Block and undo…</a>', reverse("block", args=[user.pk]))
