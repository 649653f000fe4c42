import re

import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from market.content.models import Page, Policy, SiteSettings
from tests.market.samples import make_listing

pytestmark = pytest.mark.django_db


def footer_links(client):
    links = BeautifulSoup(client.get("/").text, "html.parser").select("footer a")
    return {link.get_text(): link["href"] for link in links}


def test_a_page_begun_from_an_outline_is_linked_in_the_footer_and_the_sitemap(client, admin_client):
    assert "?starter=terms" in admin_client.get(reverse("admin:content_page_changelist")).text
    add = reverse("admin:content_page_add")
    form = admin_client.get(add, {"starter": "terms"}).context["adminform"].form
    fields = {field.name: field.value() for field in form} | {"title": "<Rules>"}
    assert "Before you publish it, replace [who you are" in admin_client.post(add, fields).text
    admin_client.post(add, fields | {"body": re.sub(r"\[[Ww]h.*?\]", "Ours", fields["body"])})
    assert Page.objects.get().needs_consent
    assert footer_links(client)["<Rules>"] == "/pages/terms/"
    assert "<h2>What we ask of you</h2>" in client.get("/pages/terms/").text
    assert "/pages/terms/" in client.get(reverse("crawling:pages")).text


def test_only_its_editors_see_a_page_that_is_not_published(client, admin_client):
    Page.objects.create(title="Plans", slug="plans", body="Soon", is_published=False)
    assert "Plans" not in footer_links(client)
    assert client.get("/pages/plans/").status_code == 404
    assert "not published" in admin_client.get("/pages/plans/").text


def test_the_page_named_contact_stands_above_the_form(client):
    Page.objects.create(title="Find us", slug="contact", body="At the *mill*.")
    page = client.get("/pages/contact/", follow=True)
    assert "At the <em>mill</em>." in page.text and "Send message" in page.text


def test_a_help_answer_keeps_its_lines_and_links(client):
    Policy.objects.create(topic="fees", text="None.\nSee [terms](/pages/terms/).")
    assert 'None.<br>\nSee <a href="/pages/terms/">terms</a>.' in client.get("/help/").text


@pytest.mark.parametrize("is_closed", [False, True])
def test_a_page_reads_the_sites_settings_once(client, is_closed):
    SiteSettings.objects.create(is_closed=is_closed)
    page = Page.objects.create(title="Rules", slug="rules", body="Be kind.", is_published=True)
    listing = make_listing()
    client.force_login(listing.seller)
    for url in ("/", listing.get_absolute_url(), page.get_absolute_url(), "/robots.txt"):
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url).status_code == 200, url
        assert sum(SiteSettings._meta.db_table in query["sql"] for query in queries) == 1, url
