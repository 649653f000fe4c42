from django.urls import path

from market.contact import views

app_name = "contact"

urlpatterns = [
    path("contact/", views.write, name="write"),
    path("enquiries/", views.enquiries, {"done": False}, name="waiting"),
    path("enquiries/done/", views.enquiries, {"done": True}, name="done"),
    path("enquiries/<int:pk>/", views.mark, name="mark"),
]
