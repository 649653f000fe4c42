import pytest
from django.urls import reverse

from market.accounts.visitors import new_visitor
from market.content.models import Policy
from market.content.queries import DEFAULT_POLICIES, DEFAULT_TEXT, policy_texts, site_texts
from market.look import change_look, get_look

pytestmark = pytest.mark.django_db


@pytest.fixture
def edit(admin_client):
    def save(**changes):
        page = admin_client.get(reverse("admin:content_sitetext_changelist"), follow=True)
        shown = {field.name: field.value() for field in page.context["adminform"].form}
        return admin_client.post(page.request["PATH_INFO"], shown | changes, follow=True)

    return save


def test_the_operators_words_reach_the_pages_as_text(client, admin_client, edit):
    edit(logo="Swap & <Shop>", headline="Ours alone", fees="A pound a year.")
    home = client.get(reverse("market:home")).text
    assert "Ours alone" in home and DEFAULT_TEXT["tagline"] in home
    assert "A pound a year." in client.get(reverse("market:help")).text
    for page in (home, admin_client.get(reverse("admin:index")).text):
        assert "Swap &amp; &lt;Shop&gt;" in page
        assert "Parley" not in page


def test_only_answers_that_were_changed_are_stored(edit):
    edit(fees="A pound a year.")
    assert policy_texts() == DEFAULT_POLICIES | {"fees": "A pound a year."}
    assert list(Policy.objects.values_list("topic", flat=True)) == ["fees"]


def test_an_emptied_field_goes_back_to_its_default(edit):
    edit(logo="Swap Shop", fees="A pound a year.")
    edit(logo=" ", fees="")
    assert (site_texts(), policy_texts()) == (DEFAULT_TEXT, DEFAULT_POLICIES)


def test_a_name_is_one_line_of_limited_length(edit):
    assert "at most 80 characters" in edit(logo="x" * 81).text
    edit(logo="Swap\r\nShop")
    assert site_texts()["logo"] == "Swap Shop"


def test_a_visitors_own_wording_wins_on_their_page(edit):
    edit(logo="Swap Shop", headline="Ours alone")
    visitor = new_visitor()
    assert not change_look(visitor=visitor, texts={"logo": "Swap Shop"})
    assert change_look(visitor=visitor, texts={"logo": "Parley"})
    assert get_look(visitor).texts == {"logo": "Parley"}
