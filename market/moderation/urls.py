from django.urls import path

from market.moderation import views

app_name = "moderation"

urlpatterns = [
    path("listings/<int:pk>/report/", views.report_listing, name="report_listing"),
    path("people/<int:pk>/report/", views.report_person, name="report_person"),
    path("reports/", views.own_reports, name="own_reports"),
    path("moderation/", views.queue, name="queue"),
    path("moderation/held/", views.held, name="held"),
    path("moderation/in-force/", views.record, {"in_force": True}, name="in_force"),
    path("moderation/record/", views.record, name="record"),
    path("moderation/listings/<int:pk>/", views.listing_case, name="listing"),
    path("moderation/people/<int:pk>/", views.person_case, name="person"),
]
