from django.urls import path

from portal.recommendations import views as recommendations
from portal.students import views

urlpatterns = [
    path("start/", views.start, name="start"),
    path("next/", recommendations.next_pieces, name="next"),
    path("repertoire/", views.repertoire, name="repertoire"),
    path("repertoire/grade/clear/", views.clear_grade, name="clear-grade"),
    path("repertoire/add/", views.mark_several, name="mark-several"),
    path("repertoire/preferences/", views.preferences, name="preferences"),
    path("repertoire/books/<slug:key>/", views.own, name="own-book"),
    path("repertoire/without/<slug:key>/", views.exclude, name="exclude"),
    path("pieces/<slug:slug>/mark/", views.mark, name="mark"),
]
