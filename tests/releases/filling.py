"""Puts something in every table of a served site, through its own pages and API."""

import hashlib
import re
from email import message_from_bytes, policy

from chat.hosted.mock_replies import actions
from tests.parley.shopper import PASSWORD, Guest, Shopper

SCOPES = ["read", "message", "offer", "draft", "sell", "orders"]
MAKE_STAFF = """
from django.contrib.auth.models import Group, Permission, User
founder = User.objects.filter(username="founder")
founder.update(username="operator", is_staff=True, is_superuser=True)
freely = Permission.objects.get(codename="import_freely")
shops = Group.objects.create(name="Shops")
shops.permissions.add(freely)
User.objects.get(username="seller").groups.add(shops)
User.objects.get(username="buyer").user_permissions.add(freely)
"""
SHEET = (
    "sku,title,price,category\nkettle,Copper kettle,18.50,Kitchen\nsofa,Grey sofa,140,Furniture\n"
)


def number(path):
    return int(re.findall(r"\d+", path)[0])


class Filling:
    """`facts` is what a test cannot know beforehand: paths, cookies, tokens and digests."""

    def __init__(self, site, mock):
        self.site, self.mock = site, mock
        self.facts = {"password": PASSWORD, "paths": {}, "tokens": {}}
        self.paths, self.tokens = self.facts["paths"], self.facts["tokens"]
        self.guest = Guest(site.url)
        self.seller = Shopper(site.url, "seller", "seller@example.com")
        self.buyer = Shopper(site.url, "buyer", "buyer@example.com")
        self.operator = Shopper(site.url, "founder")
        self.spammer = Shopper(site.url, "spammer")

    def without_the_model(self):
        self.site.manage("shell", "--no-imports", "-c", MAKE_STAFF)
        self._accounts()
        self._wording()
        self._listings()
        self._watching()
        self._orders()
        self._offers()
        self._messages()
        self._moderation()
        self._hosted_chat()
        self._wait_for(self.buyer, "/saved/alerts/", "$90.50")

    def with_the_model(self):
        self.site.wait_until_warm()
        reply = self.site.say("show me desks")
        assert reply["tier"] == "local", reply
        self.facts["conversation"] = reply["conversation"]
        people = {"guest": self.guest, "buyer": self.buyer}
        self.facts["cookies"] = {name: who.http.cookies.get_dict() for name, who in people.items()}

    def _accounts(self):
        for name, person in (("seller", self.seller), ("buyer", self.buyer)):
            link = self.site.wait_until(lambda name=name: self._link_mailed_to(name), "mail")
            person.press(link)
            form = {"name": "Stock script", "scopes": SCOPES, "days": 365}
            page = person.post("/accounts/tokens/", form).text
            self.tokens[name] = re.search(r"parley_[\w-]{20,}", page)[0]
        self.seller.press("/notices/", {"kinds": ["orders", "offers"]})
        self.seller.press("/getting-paid/", {"text": "Transfer to account 000 000."})

    def _link_mailed_to(self, name):
        for path in self.site.data_dir.glob("mail/*.eml"):
            mail = message_from_bytes(path.read_bytes(), policy=policy.default)
            link = re.search(r"/accounts/confirm-email/\S+/", mail.get_body().get_content())
            if link and f"{name}@" in mail["To"]:
                return link[0]
        return None

    def _wording(self):
        wording = {"logo": "Café Brocante", "returns": "Bring it back within nine days."}
        self.operator.submit("/admin/content/sitetext/1/change/", "logo", wording)

    def _listings(self):
        upload = self._upload("stock.csv", SHEET)
        self.seller.submit(upload, "title", {"start": "yes"})
        self._wait_for(self.guest, "/browse/", "Grey sofa")
        self.paths["import"] = upload
        self.paths["preview"] = self._upload("more.csv", "title,price\nTin watering can,7\n")

        self.paths["desk"] = self._sell(
            "Oak desk", price="90.50", description="Two drawers, très solide.", condition="good"
        )
        photos = self.seller.photos(self.paths["desk"])
        self.facts["photos"] = {
            path: hashlib.sha256(content).hexdigest() for path, content in photos.items()
        }
        draft = {"title": "Unpriced easel"}
        self.seller.api("/listings", draft, token=self.tokens["seller"], key="easel")
        self.paths["pile"] = self.seller.press("/sell/pile/", {"text": "Wicker basket $6"})
        self._wait_for(self.seller, "/my-listings/", "Wicker basket")

    def _watching(self):
        self.site.manage("run_jobs", "--once")  # So that the alerts know the first price.
        self.buyer.press(f"{self.paths['desk']}favourite/")
        self.buyer.press("/saved/searches/new/", {"q": "tandem", "max_price": "300"})
        desk = f"/listings/{number(self.paths['desk'])}"
        self.seller.api(desk, {"price": "80.25"}, token=self.tokens["seller"], method="PATCH")

    def _orders(self):
        seller, buyer = self.seller, self.buyer
        histories = {
            "reserved": [],
            "accepted": [(seller, "accept")],
            "disputed": [(seller, "accept"), (seller, "hand_over"), (buyer, "dispute")],
            "completed": [(seller, "accept"), (buyer, "complete")],
            "cancelled": [(buyer, "cancel")],
        }
        terms = {"delivery": "shipping", "address": "1 Mill Lane", "payment": "instructions"}
        for status, steps in histories.items():
            listing = self._sell(f"Clock to be {status}", shipping_price="4.95")
            order = self.paths[status] = buyer.buy(listing, **terms)
            for person, step in steps:
                person.press(order, {"step": step, "note": f"Why I {step}."})
        for person, text in ((buyer, "Keeps good time."), (seller, "Paid at once.")):
            person.press(self.paths["completed"], {"step": "review", "rating": 4, "text": text})
        profile = self.buyer.api("/orders", token=self.tokens["buyer"])["results"][0]["seller"]
        self.paths["seller"] = f"/people/{profile['id']}/"

    def _offers(self):
        lamp = self.paths["lamp"] = self._sell("Brass lamp")
        offer = self.buyer.press(f"{lamp}offer/", {"amount": "20"})
        self.seller.press(offer, {"answer": "counter", "amount": "22.10", "note": "My lowest."})

    def _messages(self):
        question = {"body": "Does it come apart? 🪛"}
        thread = self.paths["thread"] = self.buyer.press(f"{self.paths['desk']}message/", question)
        self.seller.press(thread, {"body": "The legs unscrew."})

    def _moderation(self):
        pills = self.paths["banned"] = self.spammer.sell("Miracle pills", size=(64, 48))
        spammer = self.buyer.api(f"/listings/{number(pills)}", token=self.tokens["buyer"])["seller"]
        person = f"/people/{spammer['id']}/"
        self.buyer.press(f"{person}block/")
        self.buyer.press(f"{pills}report/", {"reason": "scam"})
        self.operator.press(f"/moderation{person}", {"action": "ban", "note": "Sells pills."})
        complaint = {"reason": "other", "details": "It looks like pine."}
        self.buyer.press(f"{self.paths['desk']}report/", complaint)

    def _hosted_chat(self):
        logo = {"type": "text", "slot": "logo", "value": "My Attic"}
        for person, message, action in (
            (self.guest, "make it dark", {"type": "theme", "mode": "dark"}),
            (self.guest, "change the logo to My Attic", logo),
            (self.buyer, "what is the capital of Peru?", {"type": "none"}),
        ):
            self.mock.script(actions(action))
            person.press("/chat/say", {"message": message})
        self.mock.play("daily-quota")
        self.buyer.press("/chat/say", {"message": "copper kettle"})

    def _sell(self, title, **details):
        return self.seller.sell(title, size=(64, 48), pickup_place="Old Town", **details)

    def _upload(self, name, text):
        path = self.seller.press("/imports/", files={"file": (name, text)})
        self._wait_for(self.seller, path, 'name="start"')
        return path

    def _wait_for(self, person, path, text):
        self.site.wait_until(lambda: text in person.get(path).text, f"{text} at {path}")
