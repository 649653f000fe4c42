from django.urls import path

from market.crawling import views

app_name = "crawling"

urlpatterns = [
    path("robots.txt", views.robots, name="robots"),
    path("sitemap.xml", views.sitemap, name="sitemap"),
    path("sitemap-pages.xml", views.pages, name="pages"),
    path("sitemap-listings-<int:part>.xml", views.listings, name="listings"),
]
