from django.urls import path

from market.accounts import views

app_name = "accounts"

urlpatterns = [
    path("accounts/confirm-email/<str:key>/", views.confirm_email, name="confirm_email"),
]
