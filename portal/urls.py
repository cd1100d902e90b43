from django.contrib import admin
from django.urls import include, path, register_converter

from portal.accounts import account, tokens
from portal.accounts.mail import EmailAddresses, PasswordReset
from portal.accounts.views import first_admin
from portal.api.root import api
from portal.boards import views as boards
from portal.books import views as books
from portal.downloads import SheetKind
from portal.engraving import views as engravings
from portal.health import health
from portal.links import views as links
from portal.pieces import comparison, composers, lists, ticks
from portal.pieces import views as pieces
from portal.recordings import views as recordings

register_converter(SheetKind, "sheet")
handler400 = "portal.outages.bad_request"
handler403 = "portal.outages.forbidden"
handler404 = "portal.outages.not_found"
handler500 = "portal.outages.server_error"

urlpatterns = [
    path("", pieces.home, name="home"),
    path("pieces/", lists.browse, name="browse"),
    path("pieces.<sheet:kind>", lists.export, name="export"),
    path("pieces/<slug:slug>/", pieces.piece, name="piece"),
    path("pieces/<slug:slug>/link/", links.add, name="add-link"),
    path("composers/", composers.composers, name="composers"),
    path("composers/<slug:key>/", composers.composer, name="composer"),
    path("composers/<slug:key>/<slug:slug>/", composers.collection, name="collection"),
    path("books/", books.books, name="books"),
    path("books/<slug:key>/", books.book, name="book"),
    path("levels/<int:level>/", lists.level, name="level"),
    path("compare/", comparison.compare, name="compare"),
    path("ticks/", ticks.keep, name="ticks"),
    path("boards/", boards.conversion, name="boards"),
    path("boards/mine/", boards.choose, name="choose-board"),
    path("propose/", links.propose, name="propose"),
    path("videos/<int:id>/remove/", links.remove_video, name="remove-video"),
    path("grade/", recordings.upload, name="grade"),
    path("grade/link/", links.link, name="link"),
    path("grade/sample/", recordings.try_sample, name="try-sample"),
    path("recordings/<uuid:id>/", recordings.recording, name="recording"),
    path("recordings/<uuid:id>/sound", recordings.sound, name="recording-sound"),
    path("recordings/<uuid:id>/notes", recordings.notes, name="recording-notes"),
    path("recordings/<uuid:id>/excerpt/", recordings.excerpt, name="recording-excerpt"),
    path("recordings/<uuid:id>/tempo/", recordings.tempo, name="recording-tempo"),
    path("recordings/<uuid:id>/withdraw/", recordings.withdraw, name="recording-withdraw"),
    path("recordings/<uuid:id>/delete/", recordings.delete, name="recording-delete"),
    path(
        "recordings/<uuid:id>/opening-line", engravings.opening_line, name="recording-opening-line"
    ),
    path("engravings/<uuid:id>/map", engravings.map_of_bars, name="engraved-map"),
    path(
        "engravings/<uuid:id>/<layout>/<int:number>.svg", engravings.system, name="engraved-system"
    ),
    path("", include("portal.listening.urls")),
    path("", include("portal.scores.urls")),
    path("", include("portal.takes.urls")),
    path("", include("portal.students.urls")),
    path("", include("portal.paths.urls")),
    path("", include("portal.curricula.urls")),
    path("", include("portal.syllabuses.urls")),
    path("", include("portal.studio.urls")),
    path("", include("portal.lessons.urls")),
    path("", include("portal.corrections.urls")),
    path("", include("portal.review.urls")),
    path("", include("portal.library.urls")),
    path("account/tokens/", tokens.tokens, name="tokens"),
    path("account/tokens/<int:id>/revoke/", tokens.revoke, name="token-revoke"),
    path("account/", account.account, name="account"),
    path("account/export.zip", account.export, name="account-export"),
    path("account/delete/", account.delete, name="account-delete"),
    path("accounts/password/reset/", PasswordReset.as_view()),
    path("accounts/email/", EmailAddresses.as_view()),
    path("accounts/", include("allauth.urls")),
    path("setup/<str:token>/", first_admin, name="first-admin"),
    path("health", health),
    path("api/", api.urls),
    path("admin/", admin.site.urls),
]
