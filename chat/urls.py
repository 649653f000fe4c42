from django.urls import path

from chat import api, views

app_name = "chat"
urlpatterns = [
    path("chat/say", views.say, name="say"),
    path("chat/clear", views.clear, name="clear"),
    path("chat/notice", views.notice, name="notice"),
    path("api/v1/chat", api.chat, name="api"),
    path("api/v1/status", api.status, name="status"),
]
