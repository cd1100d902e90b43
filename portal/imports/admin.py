from django.contrib import admin

from catalog.analyses.models import PendingNotes
from catalog.imports.models import Import, SourceRecord
from portal.read_only import ReadOnlyAdmin


@admin.register(Import)
class ImportAdmin(ReadOnlyAdmin):
    list_display = ("source", "created", "status", "message")


@admin.register(SourceRecord)
class SourceRecordAdmin(ReadOnlyAdmin):
    list_display = ("reference", "source", "piece", "is_dismissed")
    list_filter = ("source", "is_dismissed", ("piece", admin.EmptyFieldListFilter))
    list_select_related = ("piece",)
    search_fields = ("reference",)


@admin.register(PendingNotes)
class PendingNotesAdmin(ReadOnlyAdmin):
    list_display = ("piece", "attempts", "error")
    list_filter = (("error", admin.EmptyFieldListFilter),)
