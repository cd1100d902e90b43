from django.urls import path

from portal.corrections import abuse, views

urlpatterns = [
    path("pieces/<slug:slug>/correct/", views.propose, name="correct"),
    path("pieces/<slug:slug>/history/", views.history, name="history"),
    path("pieces/<slug:slug>/opinion/", views.opine, name="opine"),
    path("edits/<int:edit_id>/revert/", views.undo, name="revert"),
    path("corrections/", views.corrections, name="corrections"),
    path("corrections/<int:correction_id>/", views.correction, name="correction"),
    path("corrections/<int:correction_id>/vote/", views.vote, name="vote"),
    path("corrections/<int:correction_id>/comment/", views.comment, name="comment"),
    path("corrections/<int:correction_id>/decide/", views.decide, name="correction-decide"),
    path("corrections/<int:correction_id>/withdraw/", views.withdraw, name="correction-withdraw"),
    path("comments/<int:comment_id>/hide/", abuse.hide_comment, name="comment-hide"),
    path("members/<int:member_id>/report/", abuse.report, name="report"),
    path("members/<int:member_id>/block/", abuse.block, name="block"),
]
