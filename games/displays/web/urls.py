from django.urls import path

from . import join_page, tv_page

urlpatterns = [
    path("", tv_page.page, name="display"),
    path("ask/<slug:token>/", join_page.page, name="ask_to_join"),
    path("ask/<slug:token>/device/", join_page.claim, name="claim_at_display"),
    path("requests/<int:pk>/", join_page.answer, name="answer_join_request"),
]
