from django.urls import path

from chat import views

app_name = "chat"
urlpatterns = [
    path("chat/say", views.say, name="say"),
    path("chat/clear", views.clear, name="clear"),
    path("chat/notice", views.notice, name="notice"),
]
