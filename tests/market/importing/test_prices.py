import pytest

from market.importing.parsing.items import check_items
from tests.market.importing.files import read, table_of


@pytest.mark.parametrize(
    ("text", "prices"),
    [
        ('title,price\na,"$1,200"\nb,Free!\nc,5 each\nd,4.50 USD', [1200, 0, 5, 4.5]),
        ("title;price\na;12,50\nb;1.200\nc;1 200,5", [12.5, 1200, 1200.5]),
        ("title,price,sale price\na,10,8\nb,10,0\nc,10,12", [8, 10, 10]),
        ("title,price,sale price\na,10,n/a\nb,10,–", [10, 10]),
        ("title,price,sale price,on sale\na,10,8,No\nb,10,8,N\nc,10,8,FALSCH", [10, 10, 10]),
        ("title,price,currency\na,5,usd\nb,6,dollars", [5, 6]),
        ("title,sale price\na,8", [8]),
    ],
)
def test_prices_are_read(text, prices):
    assert [price for _, price in read(text)] == prices


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("title,price\na,1.200", "two ways"),
        ("title;price\na;1,200", "two ways"),
        ("title|price\nb|1.50\nc|2,50\na|1,200", "two ways"),
        ("title,price\na,10-15", "not an amount"),
        ("title,price\na,Free shipping", "not an amount"),
        ("title,price\na,2 for 5", "not an amount"),
        ("title,price\na,€5", "USD, not €"),
        ("title,price,currency\na,$5,CAD", "USD, not CAD"),
        ("title,Price (EUR)\na,5", "USD, not EUR"),
        ("title,Price in €\na,5", "USD, not €"),
        ("title,£ asking\na,5", "USD, not £"),
        ("All prices in euros\ntitle,price\na,5", "USD, not EUR"),
        ("Action(SiteID=UK|Currency=GBP),Category ID,Title,Price\nAdd,1,a,5", "USD, not GBP"),
        ("title,price,shipping\na,5,3 GBP", "Shipping price “3 GBP”"),
        ("Handle,Title,Variant Price\nh,a,5\nh,,€4", "In row 3"),
        ("Type,Name,Regular price,Parent\nvariation,a,5,id:9", "not in the file"),
    ],
)
def test_a_price_in_doubt_is_reported_and_not_imported(text, reason):
    found = read(text)
    assert "a" not in dict(found) and reason in found[-1][1]


def test_the_stores_own_currency_is_taken(settings):
    settings.PARLEY_CURRENCY = "EUR"
    assert read("Name;Price (€)\na;5,50\nb;7 EUR") == [("a", 5.5), ("b", 7)]


def test_yen_have_no_decimals(settings):
    settings.PARLEY_CURRENCY = "JPY"
    *found, (_, reason) = read('Title,Price\na,"¥3,500"\nb,12000円\nc,1500.50\nd,￥２０００\n')
    assert found == [("a", 3500), ("b", 12000), ("d", 2000)] and "whole number" in reason


def test_dinars_have_three_decimals(settings):
    settings.PARLEY_CURRENCY = "KWD"
    text = "Title,Price\na,12.500\nb,KWD 1.250\nc,0.750\nd,3.125\ne,3.1255\n"
    *found, (_, reason) = read(text)
    assert found == [("a", 12.5), ("b", 1.25), ("c", 0.75), ("d", 3.125)]
    assert "three decimal places" in reason
    assert "two ways" in read("Title;Price\na;12,500\n")[0][1]


def test_shipping_is_an_amount_free_or_none():
    cells = ("$4", "Free postage", "0", "no", "-", "ask me")
    text = "title,price,shipping\n" + "".join(f"a,5,{cell}\n" for cell in cells)
    items, report = check_items(table_of(text))
    assert [item.values["shipping_price"] for item in items] == [4, 0, 0, None, None, None]
    assert list(report.notes.values()) == [[7]]
