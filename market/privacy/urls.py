from django.urls import path

from market.privacy import views

app_name = "privacy"

urlpatterns = [
    path("accounts/data/", views.data, name="data"),
    path("accounts/delete/", views.delete, name="delete"),
]
