from django.urls import include, path

from portal.takes import sending, sounds, studies, views

also_at_home = [
    path("takes/<uuid:id>/", views.take, name="take"),
    path("takes/<uuid:id>/sound", sounds.of_take, name="take-sound"),
    path("takes/<uuid:id>/notes", sounds.notes_of_take, name="take-notes"),
    path("takes/<uuid:id>/retry/", views.retry, name="take-retry"),
    path("takes/<uuid:id>/delete/", views.delete, name="take-delete"),
    path("studies/<uuid:id>/", studies.study, name="study"),
    path("studies/<uuid:id>/takes/", sending.to_study, name="study-send"),
    path("studies/<uuid:id>/sound", sounds.of_reference, name="study-sound"),
    path("studies/<uuid:id>/notes", sounds.notes_of_reference, name="study-notes"),
]

urlpatterns = [
    *also_at_home,
    path("takes/", studies.index, name="takes"),
    path("takes/<uuid:id>/comments/", views.comment, name="take-comment"),
    path(
        "takes/<uuid:id>/comments/<int:comment_id>/remove/", views.uncomment, name="take-uncomment"
    ),
    path("takes/<uuid:id>/spots/", views.judge_spot, name="take-spot"),
    path("studies/", studies.begin, name="study-begin"),
    path("studies/of-work/<int:work>/", studies.of_work, name="study-of-work"),
    path("studies/<uuid:id>/reference/", studies.choose, name="study-reference"),
    path("studies/<uuid:id>/delete/", studies.delete, name="study-delete"),
    path("week/<slug:link>/", include(also_at_home)),
    path("week/<slug:link>/works/<int:work>/takes/", sending.to_work, name="work-send"),
]
