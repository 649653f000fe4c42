import pytest
from django.template.loader import render_to_string
from django.test import Client

from market.accounts.models import Visitor
from tests.market.samples import make_user

pytestmark = pytest.mark.django_db


def test_error_pages_say_what_to_do(client):
    assert "could not find that page" in client.get("/nowhere/").text
    too_many = {f"field{number}": "" for number in range(1001)}
    assert "could not be read" in client.post("/sell/", too_many).text


def test_an_expired_form_is_explained_in_the_visitors_own_look():
    client, user = Client(enforce_csrf_checks=True), make_user("sam")
    Visitor.objects.create(user=user, look={"mode": "dark"})
    client.force_login(user)
    page = client.post("/sell/").text
    assert "needs cookies" in page
    assert "look.css?mode=dark" in page


def test_the_server_error_page_needs_no_database(django_assert_num_queries):
    with django_assert_num_queries(0):
        assert "went wrong" in render_to_string("500.html")


@pytest.mark.parametrize("path", ["email/", "password/change/", "password/reset/", "logout/"])
def test_account_pages_are_in_the_sites_frame(client, path):
    client.force_login(make_user("sam"))
    page = client.get(f"/accounts/{path}").text
    assert 'data-slot="logo"' in page
    assert 'class="panel account' in page
