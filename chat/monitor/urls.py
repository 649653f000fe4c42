"""/healthz and /readyz are answered earlier, by `probes.answer_probes`."""

from django.urls import path

from chat.monitor import views

app_name = "monitor"

urlpatterns = [
    path("monitor/", views.overview, name="overview"),
    path("metrics", views.metrics, name="metrics"),
]
