from django.urls import include, path

from portal.paths import urls as paths
from portal.pieces.views import piece
from portal.students import urls as students
from portal.studio import views
from portal.studio.student_pages import for_a_pupil

student_pages = for_a_pupil(
    [*students.urlpatterns, *paths.urlpatterns, path("pieces/<slug:slug>/", piece, name="piece")]
)

urlpatterns = [
    path("pupils/invite/", views.invite, name="invite"),
    path("pupils/<int:id>/", views.pupil, name="pupil"),
    path("pupils/<int:id>/assign/", views.assign, name="assign"),
    path("pupils/<int:pupil>/", include((student_pages, "pupil"))),
    path("join/<slug:token>/", views.join, name="join"),
    path("teachers/<int:id>/", views.teacher, name="teacher"),
    path("assignments/<int:id>/items/<int:item>/", views.tick, name="tick"),
    path("tuition/<int:id>/end/", views.end, name="joining-end"),
]
