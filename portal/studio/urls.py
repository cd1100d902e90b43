from django.urls import include, path

from portal.paths import urls as paths
from portal.pieces import ticks
from portal.pieces.views import piece
from portal.students import urls as students
from portal.studio import adding, assigning, joining, overview, record
from portal.studio.student_pages import for_a_pupil

student_pages = for_a_pupil(
    [
        *students.urlpatterns,
        *paths.urlpatterns,
        path("pieces/<slug:slug>/", piece, name="piece"),
        path("ticks/", ticks.keep, name="ticks"),
    ]
)

urlpatterns = [
    path("teach/", overview.teaching, name="teaching"),
    path("pupils/", overview.overview, name="pupils"),
    path("pupils/add/", adding.add, name="pupil-add"),
    path("pupils/list/", adding.roster, name="pupils-list"),
    path("pupils/list/add/", adding.enrol_listed, name="pupils-enrol"),
    path("pupils/give/", assigning.give, name="pupils-give"),
    path("pupils/<int:id>/", record.pupil, name="pupil"),
    path("pupils/<int:id>/details/", record.details, name="pupil-details"),
    path("pupils/<int:id>/archive/", record.archive, name="pupil-archive"),
    path("pupils/<int:id>/export.zip", record.export, name="pupil-export"),
    path("pupils/<int:id>/delete/", record.delete, name="pupil-delete"),
    path("pupils/<int:id>/assign/", assigning.assign, name="assign"),
    path("pupils/<int:id>/items/<int:item>/", assigning.tick, name="pupil-tick"),
    path("pupils/<int:id>/invite/", joining.invite, name="invite"),
    path("pupils/<int:id>/end/", joining.end, name="joining-end"),
    path("pupils/<int:pupil>/", include((student_pages, "pupil"))),
    path("join/<slug:token>/", joining.join, name="join"),
    path("teachers/<int:id>/", joining.teacher, name="teacher"),
    path("teachers/<int:id>/end/", joining.leave, name="teacher-leave"),
    path("assignments/<int:id>/items/<int:item>/", joining.tick, name="tick"),
]
