import re
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chat.pile.parsing.contact import without_contact
from chat.pile.parsing.leads import MAX_LEAD, lead_of
from chat.pile.parsing.pricing import repriced
from chat.pile.parsing.splitting import split_pile
from chat.pile.titles import by_rule, chosen_span
from market.core.text import paragraphs


def read(text):
    """Each item as its title by rule, and its price."""
    items = (piece for piece in split_pile(text) if piece.is_item)
    return "; ".join(f"{by_rule(lead_of(p.text, bare=p.bare)).text}={p.price}" for p in items)


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("Sofa $100\nDesk - 40\nlamp, free", "Sofa=100; Desk=40; Lamp=0"),
        ("1. Sofa $100\n2) Desk\n• Lamp: 8\n-rug 20 obo", "Sofa=100; Desk=None; Lamp=8; Rug=20"),
        (
            "sofa $100, desk, oak, $40, lamp $5 and rug $1,200",
            "Sofa=100; Desk=40; Lamp=5; Rug=1200",
        ),
        ("For sale: sofa, desk, lamp and toaster", "Sofa=None; Desk=None; Lamp and toaster=None"),
        ("$20 lamp; $30 for the desk", "Lamp=20; Desk=30"),
        ("Sofa $100. Desk $40. Pick up only.", "Sofa=100; Desk=40"),
        ("Sofa\nDesk\nWhatsit\nPick up only", "Sofa=None; Desk=None; Whatsit=None"),
        ("Sofa 100\nDesk 42\nXbox 360 60\nLamp", "Sofa=100; Desk=42; Xbox 360=60; Lamp=None"),
        ("Sofa\t100\nDesk\t42", "Sofa=100; Desk=42"),
        ("Desk\nSolid oak\n$40\nChair\nRed leather\n$10", "Desk=40; Chair=10"),
        ("Hi all!\nWe're moving.\n\nKITCHEN\nKettle $5\n\nThanks, Jo", "Kettle=5"),
        ("Books, $2 each:\n- Dune\n- Emma $3\n\nTools:\n- Saw", "Dune=2; Emma=3; Saw=None"),
        ("FREE\nBoxes\nHangers", "Boxes=0; Hangers=0"),
        ("Toys\n- Lego $5\n- Yo-yo $1", "Lego=5; Yo-yo=1"),
        ("Canon camera $300\n- 50mm lens\n- two batteries", "Canon camera=300"),
        ("- Desk $40\n    - one drawer sticks\n- Lamp $5", "Desk=40; Lamp=5"),
        (
            "Trek bike\n56 cm frame\nNew tyres\n$300\n\nOak desk\nPrice: 90",
            "Trek bike=300; Oak desk=90",
        ),
        (
            "Trek bike\n\nA lovely ride, kept indoors. Asking $300.\n---\nDesk",
            "Trek bike=300; Desk=None",
        ),
        ("Must go! Selling my oak desk. Paid $300, asking $90.", "Oak desk=90"),
        ("Sofa $100\nComes with two cushions\nDesk $40", "Sofa=100; Desk=40"),
        ("We no longer need our oak cot because she is four. $30", "Oak cot=30"),
        ("Guitar\nMade in 2021\n$520, no trades\n\nDesk\n$40 or near offer", "Guitar=520; Desk=40"),
        ("Board games - $5 each\n- Catan\n- Risk", "Catan=5; Risk=5"),
        (
            "Van $900\nIt runs.\nEngine\nNo rust\nSofa $50\nBlue\nHas a tear\nNo pets",
            "Van=900; Sofa=50",
        ),
        (
            "Sofa $50\nLamp, I love it, $50\nRug for free\nDesk $9",
            "Sofa=50; Lamp=50; Rug=0; Desk=9",
        ),
        ("Desk $350, $20 for the stool", "Desk=350; Stool=20"),
        ("sofa $100, desk SOLD, lamp $5", "Sofa=100; Lamp=5"),
        (
            "Sofa $9\n911 - $70\nI can deliver for $10\nPrices are firm, none under $5",
            "Sofa=9; 911=70",
        ),
        ("Bike $50\nRed\nNew tyres ($60)\nBell\nRack\n\nRug $9\nWool", "Bike=50; Rug=9"),
        ("Dumbbells $1 per pound", "Dumbbells=None"),
        ("Desk, chair and lamp $50", "Desk=50"),
        (
            "Hello Kitty lamp $5\nCall of Duty 4\nHi-fi\nRug $9",
            "Hello Kitty lamp=5; Call of Duty 4=None; Hi-fi=None; Rug=9",
        ),
    ],
)
def test_layouts(text, items):
    assert read(text) == items


@pytest.mark.parametrize(
    "name",
    [
        *("Can crusher", "Plus size raincoat", "Size 9 wellies", "Cash box", "Text twist game"),
        *(
            "Pick-up sticks",
            "No parking sign",
            "Size: 8 skates",
            "Everything bagel tin",
            "It by Stephen King",
            "All terrain tyre",
        ),
    ],
)
def test_in_a_list_a_line_with_its_own_price_is_its_own_draft(name):
    for text in (f"Sofa $100\n{name} $7\nDesk $40", f"Sofa $100\n\n{name} $7\n\nDesk $40"):
        assert read(text) == f"Sofa=100; {name}=7; Desk=40"
    assert read(f"Sofa $100\n{name} $7") == f"Sofa=100; {name}=7"


ADVERTS = {
    "2011 Mazda 3 hatchback - $5200\nEngine\n2.0 litre\nSeats\nCloth, grey\nExtras:\n"
    "1. Roof rack\n2. Snow tyres\nCall after six": 5200,
    "Camping bundle - $80\nTent, stove, lantern and two chairs\n\nEmail with any questions": 80,
    "Pine table - $150\nSeats six.\nNo stains\nI can add the bench for $30.\nCash only": 150,
    "Record player - $60\n* Belt drive\n* Spare needle\n\nSpecs:\n33 and 45 rpm": 60,
    "Cash register - $45\nSOLD AS IS\nThe drawer sticks\n\nKept in a dry shop, and wiped down.": 45,
}


@pytest.mark.parametrize("joint", ["\n\n", "\n-----\n", None])
def test_an_advert_is_one_item_with_its_whole_text(joint):
    pastes = [joint.join(ADVERTS)] if joint else ADVERTS
    pieces = [piece for paste in pastes for piece in split_pile(paste)]
    assert {piece.text: piece.price for piece in pieces if piece.is_item} == ADVERTS


def test_an_advert_without_a_price_is_not_taken_into_the_one_above():
    text = "Sofa - $100\nIt is blue.\n\nOak desk\nIt has a drawer.\n\nRug - $9\nWool"
    assert read(text) == "Sofa=100; Oak desk=None; Rug=9"


@pytest.mark.parametrize(
    "line",
    [
        *("Lamp $5 SOLD", "SOLD Lamp $5", "Sold - Lamp $5", "Lamp (sold) $5", "Lamp - sold"),
        *("**SOLD** Lamp", "Lamp $5 - gone", "~~Lamp $5~~", "Lamp $5\nSOLD", "Lamp SOLD to Kim"),
    ],
)
def test_what_is_marked_sold_is_no_item(line):
    text = f"Sofa $100\n{line}\nDesk $40"
    assert read(text) == "Sofa=100; Desk=40"
    (sold,) = (piece for piece in split_pile(text) if piece.is_sold)
    assert lead_of(sold.text).startswith("Lamp")


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("Desk $90 obo\nPaid $200. $90 is fair", 90, "Desk $75 obo\nPaid $200. $75 is fair"),
        ("Desk $120 → $90", 90, "Desk $75"),
        ("Desk 90\n90 cm wide", 90, "Desk $75\n90 cm wide"),
        ("Desk $80-90", None, "Desk $75"),
        ("Desk, free", 0, "Desk, $75"),
    ],
)
def test_a_text_is_given_its_new_price(text, old, new):
    assert repriced(text, old, Decimal(75)) == new


@pytest.mark.parametrize(
    ("line", "price"),
    [
        *((name, None) for name in ("Xbox 360", "Levi's 501, size 32", "Rug - 5x8")),
        *((name, None) for name in ("TV - 55 inch", "Table for 6", "Fender Strat - 1998")),
        *((name, None) for name in ("Free weights", "Sofa, smoke-free", "Desk, free delivery")),
        *((name, None) for name in ("Desk (paid $300)", "Lamp €20", "Lamp NZ$20", "Lamp $20-30")),
        ("Desk, call 555-201-3344", None),
        ("Desk\nQuantity: 40", None),
        ("Chairs $5 each or 3 for $12", "5"),
        ("Desk, was $300, now $120", "120"),
        *(
            (f"Desk {p}", "350")
            for p in ("$450 → $350", "450 -> 350", "~~$450~~ $350", "$300 => $350")
        ),
        *(
            (f"Desk {p}", "350")
            for p in ("$450 now 350", "$500 > $450 > $350", "from $450 to $350")
        ),
        *((f"Desk $350{p}", "350") for p in (" (was $450)", ", $20 delivery", ", sold as seen")),
        ("Desk, paid $900. $350", "350"),
        ("Boots, shipping $5, $15", "15"),
        ("Desk $90, retails for $400", "90"),
        ("iPhone 12 128GB 250 obo", "250"),
        ("Mug 50 cents", "0.5"),
        ("Free sofa", "0"),
        ("Piano, free to a good home", "0"),
    ],
)
def test_a_price_is_never_a_guess(line, price):
    (piece,) = split_pile(line)
    assert piece.price == (price and Decimal(price))


@pytest.mark.parametrize(
    "contact",
    [
        *("555-201-3344", "(555) 201 3344", "5552013344", "+44 7700 900123", "07700 900123"),
        *("jo.b+ads@example.co.uk", "12 Mill Street", "1400 N 5th Ave, Apt 3"),
    ],
)
def test_contact_details_are_taken_out(contact):
    assert without_contact(f"Desk $40. {contact}, evenings") == "Desk $40. [removed], evenings"


@pytest.mark.parametrize(
    ("currency", "number"),
    [
        ("USD", "415 - 555 - 2671"),
        ("AUD", "0412 345 678"),
        ("INR", "98765 43210"),
        ("EUR", "612 34 56 78"),
    ],
)
def test_phone_numbers_are_read_as_the_stores_country_writes_them(settings, currency, number):
    settings.PARLEY_CURRENCY = currency
    assert without_contact(f"Desk $40 {number}") == "Desk $40 [removed]"


def test_weaker_signs_of_contact_details_need_a_cue():
    text = "Text me on 555-0142 or collect from 12 mill lane"
    assert without_contact(text) == "Text me on [removed] or collect from [removed]"
    for kept in ("2015 Trek road bike", "2 Seagate hard drive", "120 x 80 x 75", "fits 2015-2018"):
        assert without_contact(kept) == kept
    for kept in ("ISBN 0441172717", "5 Sesame Street books", "500-1000 pieces", "1200 x 800 x 750"):
        assert without_contact(kept) == kept


@pytest.mark.parametrize(
    ("commands", "span"),
    [(" sell oak desk\n dark", "oak desk"), (" sell Dark", ""), (" sell my", ""), (" dark", "")],
)
def test_the_models_words_must_be_the_items_own_and_name_the_thing(commands, span):
    assert chosen_span(commands, "Dark oak desk") == span


NAMES = ["Oak desk", "Xbox 360", 'Samsung 55" TV', "Levi's 501 jeans", "2 lamps", "Crêpe pan"]
PRICES = {"${}": 1, "- ${} obo": 1, "(${})": 1, ": {} dollars": 1, "${} each": 1, "- free": 0}
ITEMS = st.lists(
    st.tuples(st.sampled_from(NAMES), st.sampled_from(list(PRICES)), st.integers(1, 3000)),
    min_size=2,
    max_size=8,
)
LAYOUTS = [
    *("{0} {1}\n", "- {0} {1}\r\n", "{2}. {0} {1}\n\n", "{0} {1}, ", "{0} {1}; "),
    *("{0} {1}\nIt works well and has no marks.\n\n", "{0}\nBarely used.\nPrice {1}\n=====\n"),
]
FRAGMENTS = [
    *NAMES,
    *"\n\n\n ,;:.-*$€(\t\0",
    "free",
    "20",
    "1.",
    "Hi",
    "and",
    "each",
    "555-201-3344",
]


@settings(max_examples=60)
@given(ITEMS, st.sampled_from(LAYOUTS), st.booleans())
def test_any_list_gives_back_its_items_in_any_layout(items, layout, greeted):
    text = "".join(
        layout.format(name, style.format(price), n)
        for n, (name, style, price) in enumerate(items, 1)
    )
    text = f"Hi everyone!\n\nGarage:\n{text}\n\nCash only, thanks" if greeted else text
    assert read(text) == "; ".join(
        f"{name}={price * PRICES[style]}" for name, style, price in items
    )


@settings(max_examples=300)
@given(st.text() | st.lists(st.sampled_from(FRAGMENTS)).map(" ".join))
def test_no_word_is_lost_and_none_is_invented(text):
    def letters(written):
        return re.sub(r"(?i)\band\b|[\W\d_x]", "", written)

    pieces = split_pile(text)
    assert letters("\n".join(piece.text for piece in pieces)) == letters(paragraphs(text))
    for piece in pieces:
        lead = lead_of(piece.text, bare=piece.bare)
        assert 0 < len(lead) <= MAX_LEAD and "\0" not in lead + piece.text
        title = by_rule(lead).text
        assert title and title[1:] in lead
