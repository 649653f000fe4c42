import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from market.core.errors import Refused
from market.moderation.evidence import edits
from market.moderation.queries import shipped_lists
from market.safety.addresses import mailbox_digest
from market.safety.cautions import CAUTIONS, caution_for
from market.safety.names import poses_as_site
from market.safety.phrases import PhraseList, phrase_list

SITE = ("Parley", "The Bay Swap")


def reasons(text):
    lists = shipped_lists()
    lines = f"{lists['prohibited_goods']}\n{lists['scam_signs']}"
    return [each.reason for each in phrase_list(lines, lists["harmless_phrases"]).find(text)]


def test_the_standard_lists_find_prohibited_goods_and_scams_however_they_are_spelt():
    cases = {
        "Handgun, barely used": "Firearms",
        "Two AR15s": "Firearms",
        "Glue gun and a real gun": "Firearms",
        "No scratches, gun works": "Firearms",
        "h\N{CYRILLIC SMALL LETTER A}nd\N{ZERO WIDTH JOINER}gún": "Firearms",
        "Xanax 2mg": "Prescription medicine",
        "Rolex Submariner (replica)": "Counterfeits",
        "iPhone 15 Pro\nSend a $50 deposit by Zelle and it is yours": "Payment in advance",
        "No meetups. Z3lle dep0sit": "Payment in advance",
        "Western Union only": "Payment that cannot be got back",
    }
    assert {text: reasons(text) for text in cases} == {text: [why] for text, why in cases.items()}


def test_the_standard_lists_pass_everyday_goods_and_wary_sellers():
    texts = (
        *("Glue gun", "Hot GLUE-GUNS", "Gunmetal lamp", "Burgundy sofa", "Ivory dress"),
        *("Weed eater, 12 ounce tank", "Charger for a cigarette lighter", "Replica Eames chair"),
        *("Cash or Zelle at pickup", "Zelle is fine, no deposit", "I don’t accept wire transfers"),
        "No checks, PayPal or Western Union",
    )
    assert [text for text in texts if reasons(text)] == []


def test_a_list_can_be_in_any_script():
    own = PhraseList("Оружие: пистолет\n武器: 手枪", "водяной пистолет")
    found = [own.find(text) for text in ("ПИСТОЛЕТ", "出售手枪一把", "Водяной пистолет")]
    assert found == [[("Оружие", ("пистолет",))], [("武器", ("手枪",))], []]


@settings(max_examples=60)
@given(lines=st.text("ab :,+/\n.é"), text=st.text("ab ,.\né"))
def test_any_list_is_refused_by_its_line_or_finds_only_its_own_phrases(lines, text):
    try:
        found = PhraseList(f"Why: {lines}").find(text)
    except Refused as refusal:
        assert str(refusal).startswith("Line ")
    else:
        assert all(phrase in lines for each in found for phrase in each.phrases)


@settings(max_examples=40)
@given(before=st.text("ab \n"), after=st.text("ab \n"))
def test_edits_lose_nothing_of_either_text(before, after):
    pieces = edits(before, after)
    assert "".join(piece.kept + piece.deleted for piece in pieces) == before
    assert "".join(piece.kept + piece.added for piece in pieces) == after


def test_names_that_pose_as_the_site_or_its_staff():
    posing = (
        *("Parley_Support", "PARLEY2024", "Par1ey", "ParIey", "p.a.r.l.e.y", "ᴘᴀʀʟᴇʏ"),
        *("\u0420\u0430rl\u0435\u0443", "TheParleyTeam", "parley-help-anna", "parleysupportbob"),
        *("Adm1n", "admin7", "rnoderator", "supportteam", "customer.care.joe", "Parely_Suport"),
        *("BaySwap", "bay_swap_mod", "bayswappayments"),
    )
    honest = ("badminton", "Stafford", "supportive_mom", "TeamRocket", "parsley", "mood", "Иван")
    assert [name for name in (*posing, *honest) if poses_as_site(name, SITE)] == list(posing)


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("deposit", ["I need a small deposit", "Can you Venmo me half up front?"]),
        ("code", ["Send me the 6-digit code", "I texted you a code, what is it?"]),
        ("card", ["What is your card number?", "I take Apple gift cards"]),
        ("link", ["See https://pay.example/x", "go to pay-now.com", "https://shop.test@x.example"]),
        ("", ["Is 5 ok? Thanks.see you", "No deposit needed", "What is the zip code?"]),
        ("", ["My other one: https://shop.test/listings/3/.", "It is 10.5/11 in size"]),
    ],
)
def test_what_a_reader_is_cautioned_about(settings, kind, texts):
    settings.ALLOWED_HOSTS = ["shop.test", "*"]
    assert {caution_for(text) for text in texts} == {CAUTIONS.get(kind, "")}


def test_an_address_is_known_by_its_mailbox():
    assert mailbox_digest("Jo.Do+shop@GoogleMail.com") == mailbox_digest("jodo@gmail.com")
    assert mailbox_digest("jo.do@example.com") != mailbox_digest("jodo@example.com")
