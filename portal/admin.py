"""Where Django looks for admin pages. Pieces and accounts have their own; the rest stand here."""

from typing import Any

from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest

import portal.accounts.admin
import portal.books.admin
import portal.pieces.admin
import portal.syllabuses.admin  # noqa: F401
from catalog import models

admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]

NOTHING_RESTS_ON = (
    *(models.AbuseReport, models.ApiToken, models.Comment, models.Curriculum, models.Opinion),
    *(models.Engraving, models.Recording, models.Tally, models.Worker),
)
BULKY = ("vector", "overview", "file", "sound", "cut", "map", "narrow", "wide")
SECRET = ("token", "share_token", "secret", "private_note")


class Overview(admin.ModelAdmin[Any]):
    """For rows that only the site's own actions may write, so that their rules hold."""

    list_select_related = True
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Most go only along with what they belong to, such as an account."""
        page = request.resolver_match.url_name if request.resolver_match else ""
        is_alone = (page or "").startswith(f"catalog_{self.opts.model_name}_")
        is_allowed = self.model in NOTHING_RESTS_ON or not is_alone
        return is_allowed and super().has_delete_permission(request, obj)


def overview(model: type[Model], columns: str, filters: str = "", search: str = "") -> None:
    hidden = [field.name for field in model._meta.fields if field.name in (*BULKY, *SECRET)]
    admin.site.register(
        model,
        Overview,
        list_display=columns.split(),
        list_filter=filters.split(),
        search_fields=search.split(),
        exclude=hidden,
    )


overview(models.AbuseReport, "account reporter reason created", search="account__username")
overview(
    models.Analysis,
    "id piece level encoder head trained_on",
    "trained_on encoder head",
    "piece__title",
)
overview(models.ApiToken, "name user created last_used", search="user__username")
overview(models.Assignment, "curriculum pupil_id", search="curriculum__title")
overview(models.Comment, "text user correction created", search="text user__username")
overview(
    models.Correction,
    "piece status proposer reason created",
    "status",
    "piece__title proposer__username",
)
overview(
    models.Curriculum, "title owner is_published changed", "is_published", "title owner__username"
)
overview(models.Dismissal, "take_id kind start end", "kind")
overview(
    models.Edit, "piece source author reason created", "source", "piece__title author__username"
)
overview(models.EditionLoad, "__str__ file_name step status created", "step status", "file_name")
overview(models.Engraving, "rendition_id part status error", "status part")
overview(models.FormerSlug, "slug piece", search="slug")
overview(models.Hiding, "__str__ moderator created")
overview(models.HomeLink, "pupil_id", search="pupil__teacher__username")
overview(models.Incipit, "rendition_id")
overview(models.Import, "source created status message", "status")
overview(models.Item, "__str__ unit removed", search="title unit__curriculum__title")
overview(models.Lesson, "pupil_id day created", search="pupil__teacher__username")
overview(models.LessonEntry, "lesson_id work_id outcome", "outcome")
overview(models.Listing, "piece board grade source", "board", "piece__title source")
overview(models.BookEntry, "book piece position page", search="book__title piece__title")
overview(models.LoadedEdition, "digest loaded")
overview(models.LoadedEntry, "key piece_key", search="key")
overview(models.LooseFile, "name noted")
overview(models.Merge, "duplicate", search="duplicate__title")
overview(models.LibraryOutage, "reason failures until")
overview(
    models.OpenEdition,
    "key piece_key rendition__status is_removed error",
    "rendition__status is_score is_removed",
    "key piece_key",
)
overview(models.Opinion, "piece user level", search="piece__title user__username")
overview(models.OtherKey, "key piece", search="key")
overview(models.PendingList, "id owner status touched", "status", "owner__username")
overview(models.PendingCut, "recording status error", "status")
overview(models.Rendition, "id piece source status attempts error", "status source", "piece__title")
overview(models.Reanalysis, "rendition_id encoder status error", "status encoder")
overview(models.Receipt, "sender created")
overview(models.Recognition, "recording_id rendition is_part compared", "is_part")
overview(
    models.Recording,
    "id user offered_to rendition__status health created",
    "rendition__status health",
    "id user__username url",
)
overview(models.RepertoireEntry, "student piece status since", "status", "student__user__username")
overview(models.Replacement, "curriculum created")
overview(
    models.ReviewItem, "__str__ kind value outcome moderator decided", "kind", "reason piece__title"
)
overview(models.SavedPath, "student goal", search="student__user__username")
overview(models.Screening, "recording piece doubt is_accepted", "is_accepted", "piece__title")
overview(models.SearchWord, "word sound", search="word")
overview(models.SiteEncoder, "__str__ stage created promoted message", "stage")
overview(models.SiteHead, "__str__ stage encoder created promoted", "stage")
overview(
    models.SourceRecord, "reference source piece is_dismissed", "source is_dismissed", "reference"
)
overview(models.Student, "__str__ stated_level span changed", search="user__username")
overview(models.Study, "id user pupil_id piece created", search="user__username piece__title")
overview(models.Take, "id status attempts error created", "status", "id")
overview(models.TakeComment, "take_id at created")
overview(models.Tally, "key count ends", search="key")
overview(models.TechniqueRuling, "piece technique verdict", "technique verdict", "piece__title")
overview(models.Tick, "__str__")
overview(models.Pupil, "teacher account created", search="teacher__username account__username")
overview(models.Unit, "title curriculum removed", search="title curriculum__title")
overview(
    models.Video, "video_id piece health checked check_failure", "health", "video_id piece__title"
)
overview(models.Vote, "correction user approves counts", "approves counts", "user__username")
overview(models.Work, "id pupil_id piece", search="piece__title")
overview(models.Worker, "name device transcriber seen")
