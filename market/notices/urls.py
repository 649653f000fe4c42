from django.urls import path

from market.notices import views

app_name = "notices"

urlpatterns = [
    path("notices/", views.choose, name="preferences"),
    path("notices/stop/<str:token>/", views.opt_out, name="opt_out"),
]
