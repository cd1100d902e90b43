"""Where Django looks for admin pages. Each lives with its area."""

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin

import portal.imports.admin
import portal.pieces.admin  # noqa: F401
from catalog.accounts.models import User

admin.site.site_header = admin.site.site_title = "Gradus"
admin.site.register(User, UserAdmin)
