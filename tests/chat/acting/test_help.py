from bs4 import BeautifulSoup
from django.template.loader import render_to_string

from chat.transcript import recent_entries
from market.content.models import Policy
from tests.chat.conftest import Talk
from tests.market.samples import make_listing

ANSWER = "None.\nSee [terms](/pages/terms/)."


def test_only_the_operators_answer_keeps_its_lines_and_links(db, monkeypatch):
    Policy.objects.create(topic="fees", text=ANSWER)
    listing = make_listing("Desk [pay](https://seller.example)")
    talk = Talk(monkeypatch)
    said = talk(f"show L{listing.pk}\nanswer fees", remark="Go\nto https://model.example")
    before, answer, after = said.text.split("\n\n")
    assert "seller.example" in before and answer == ANSWER
    assert after == "Go to https://model.example"

    [entry] = recent_entries(talk.visitor)
    page = BeautifulSoup(render_to_string("chat/_turn.html", {"entry": entry}), "html.parser")
    assert [link["href"] for link in page.select(".chat-text a")] == ["/pages/terms/"]
    assert len(page.select(".chat-text br")) == 1
