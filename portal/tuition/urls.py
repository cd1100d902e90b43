from django.urls import path

from portal.tuition import views

urlpatterns = [
    path("pupils/invite/", views.invite, name="invite"),
    path("pupils/<int:id>/", views.pupil, name="pupil"),
    path("pupils/<int:id>/assign/", views.assign, name="assign"),
    path("join/<slug:token>/", views.join, name="join"),
    path("teachers/<int:id>/", views.teacher, name="teacher"),
    path("assignments/<int:id>/items/<int:item>/", views.tick, name="tick"),
    path("tuition/<int:id>/end/", views.end, name="tuition-end"),
]
