from django.urls import path

from market.membership import views

# Named as allauth's pages are, since these stand among them.
urlpatterns = [
    path("accounts/signup/", views.SignupView.as_view(), name="account_signup"),
    path("accounts/join/", views.join, name="account_join"),
]
