from django.urls import path

from market.api import views

app_name = "tokens"

urlpatterns = [
    path("accounts/tokens/", views.token_list, name="list"),
    path("accounts/tokens/<int:pk>/revoke/", views.revoke, name="revoke"),
]
