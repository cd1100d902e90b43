from django.urls import path

from portal.paths import views

urlpatterns = [
    path("pieces/<slug:slug>/ready/", views.ready, name="ready"),
    path("pieces/<slug:slug>/ready/save/", views.save, name="path-save"),
    path("pieces/<slug:slug>/ready/change/", views.change, name="path-change"),
    path("repertoire/paths/<int:id>/delete/", views.forget, name="path-delete"),
]
