from allauth.account import views as allauth_views
from django.urls import path, re_path
from django.views.generic import RedirectView

from . import mailed_links, views

# allauth's pages are listed one by one: it also ships flows, such as login by code, that the site lacks.
# Logging in and out are in games/urls.py, since they can move a guest's seats.
urlpatterns = [
    path("", views.account, name="account"),
    path("signup/", views.SignupView.as_view(), name="account_signup"),
    path("logout/", allauth_views.logout, name="account_logout"),
    path("invitation/<slug:token>/", views.accept_invitation, name="invitation"),
    path("inactive/", allauth_views.account_inactive, name="account_inactive"),
    path("notices/<int:pk>/dismiss/", views.dismiss_notice, name="dismiss_notice"),
    path("email/", views.email, name="account_email"),
    re_path(r"^confirm-email/(?P<key>[-:\w]+)/$", mailed_links.confirm_email, name="account_confirm_email"),
    path("password/change/", allauth_views.password_change, name="account_change_password"),
    # Only guests have no password, and they get one by signing up.
    path("password/set/", RedirectView.as_view(pattern_name="account_signup"), name="account_set_password"),
    path("password/reset/", views.reset_password, name="account_reset_password"),
    path("password/reset/done/", allauth_views.password_reset_done, name="account_reset_password_done"),
    path(
        "password/reset/key/done/",
        allauth_views.password_reset_from_key_done,
        name="account_reset_password_from_key_done",
    ),
    re_path(
        r"^password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>[-\w]+)/$",
        mailed_links.choose_password,
        name="account_reset_password_from_key",
    ),
]
