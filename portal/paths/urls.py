from django.urls import path

from portal.paths import views

urlpatterns = [
    path("repertoire/paths/<int:id>/delete/", views.forget, name="path-delete"),
    path("pieces/<slug:slug>/ready/", views.ready, name="ready"),
    path("pieces/<slug:slug>/ready/save/", views.save, name="path-save"),
]
