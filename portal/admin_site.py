"""The admin site, which lists its tables by what they are used for, the most used first."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.apps import AdminConfig
from django.http import HttpRequest

SECTIONS = {
    "Catalogue": "Piece Composer Book Syllabus Listing Video Edit Merge",
    "Accounts": "User EmailAddress Group ApiToken",
    "Moderation": "ReviewItem Correction Comment Vote Opinion AbuseReport Hiding",
    "Recordings and grading": "Recording Screening Rendition Analysis SiteHead SiteEncoder Worker",
    "Teaching": "Curriculum Unit Item PendingList Pupil Assignment Tick Lesson Study Take",
    "Students": "Student RepertoireEntry SavedPath",
    "Imports": "Import EditionLoad SourceRecord LoadedEdition OpenEdition Engraving",
}
FOR_THE_REST = "Bookkeeping"


class Site(admin.AdminSite):
    site_header = site_title = "Gradus"

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """Regroups the tables that the user may open, from Django's apps into `SECTIONS`."""
        apps = super().get_app_list(request, app_label)
        tables = {table["object_name"]: table for app in apps for table in app["models"]}
        sections = {
            heading: [tables.pop(name) for name in names.split() if name in tables]
            for heading, names in SECTIONS.items()
        }
        sections[FOR_THE_REST] = list(tables.values())
        if app_label:  # an app's own page takes its title from the one entry
            in_order = [table for listed in sections.values() for table in listed]
            return [app | {"models": in_order} for app in apps]
        return [
            {
                "name": heading,
                "app_label": heading.split()[0].lower(),
                "app_url": listed[0]["admin_url"],
                "models": listed,
            }
            for heading, listed in sections.items()
            if listed
        ]


class Config(AdminConfig):
    default_site = "portal.admin_site.Site"
