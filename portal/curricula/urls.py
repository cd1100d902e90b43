from django.urls import path

from portal.curricula import changes, drafts, matching, uploads, views
from portal.lists import views as lists

urlpatterns = [
    path("curricula/", views.teach, name="teach"),
    path("curricula/new/", views.create, name="curriculum-create"),
    path("curricula/draft/", drafts.draft, name="curriculum-draft"),
    path("pupils/<int:id>/draft/", drafts.draft, name="pupil-draft"),
    path("recordings/<uuid:id>/curriculum/", uploads.add_upload, name="recording-curriculum"),
    path("curricula/import/", lists.bring, name="curriculum-import"),
    path("curricula/import/<uuid:id>/", lists.show, name="list"),
    path("curricula/import/<uuid:id>/change/", lists.change, name="list-change"),
    path("curricula/import/<uuid:id>/find/", lists.find, name="list-find"),
    path("curricula/import/<uuid:id>/discard/", lists.discard, name="list-discard"),
    path("curricula/published/", views.published, name="published"),
    path("curricula/add/", changes.add_ticked, name="curriculum-choose"),
    path("curricula/<uuid:id>/", views.show, name="curriculum"),
    path("curricula/<uuid:id>/export.<sheet:kind>", views.export, name="curriculum-export"),
    path("curricula/<uuid:id>/copy/", views.copy, name="curriculum-copy"),
    path("curricula/<uuid:id>/add/", changes.add, name="curriculum-add"),
    path("curricula/<uuid:id>/change/", changes.change_curriculum, name="curriculum-change"),
    path("curricula/<uuid:id>/edit/", changes.edit_curriculum, name="curriculum-edit"),
    path("curricula/<uuid:id>/delete/", changes.delete, name="curriculum-delete"),
    path("curricula/units/<int:id>/change/", changes.change_unit, name="unit-change"),
    path("curricula/units/<int:id>/edit/", changes.edit_unit, name="unit-edit"),
    path("curricula/items/<int:id>/change/", changes.change_item, name="item-change"),
    path("curricula/items/<int:id>/edit/", changes.edit_item, name="item-edit"),
    path("curricula/items/<int:id>/match/", matching.match_item, name="item-match"),
    path("shared/<slug:token>/", views.show, name="shared"),
    path("shared/<slug:token>/export.<sheet:kind>", views.export),
    path("shared/<slug:token>/copy/", views.copy),
]
