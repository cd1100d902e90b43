from django.contrib import admin
from django.urls import path

from portal.accounts.views import first_admin
from portal.api import api
from portal.health import health
from portal.pieces import views as pieces
from portal.recordings import views as recordings

urlpatterns = [
    path("", pieces.home, name="home"),
    path("pieces/", pieces.browse, name="browse"),
    path("pieces/<slug:slug>/", pieces.piece, name="piece"),
    path("grade/", recordings.upload, name="grade"),
    path("grade/sample/", recordings.try_sample, name="try-sample"),
    path("recordings/<uuid:id>/", recordings.recording, name="recording"),
    path("recordings/<uuid:id>/sound", recordings.sound, name="recording-sound"),
    path("recordings/<uuid:id>/notes", recordings.notes, name="recording-notes"),
    path("recordings/<uuid:id>/excerpt/", recordings.excerpt, name="recording-excerpt"),
    path("recordings/<uuid:id>/tempo/", recordings.tempo, name="recording-tempo"),
    path("recordings/<uuid:id>/delete/", recordings.delete, name="recording-delete"),
    path("setup/<str:token>/", first_admin, name="first-admin"),
    path("health", health),
    path("api/", api.urls),
    path("admin/", admin.site.urls),
]
