from django.urls import include, path

from portal.lessons import home, views

at_home = [
    path("", home.week, name="week"),
    path("scores/<int:work>/", home.score, name="week-score"),
    path("scores/<int:work>/notes", home.notes, name="week-notes"),
    # As the site's own addresses of pictures, after `Home.prefix`.
    path("engravings/<uuid:engraving>/map", home.map_of_bars),
    path("engravings/<uuid:engraving>/<layout>/<int:number>.svg", home.system),
]

urlpatterns = [
    path("pupils/<int:id>/lesson/", views.write, name="lesson-write"),
    path("pupils/<int:id>/lessons/", views.history, name="lessons"),
    path("pupils/<int:id>/link/", views.link, name="home-link"),
    path("lessons/<int:id>/delete/", views.delete, name="lesson-delete"),
    path("week/<slug:link>/", include(at_home)),
]
