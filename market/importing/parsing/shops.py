"""What each kind of file calls its columns. Earlier names are preferred."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field


def _listed(names: str) -> tuple[str, ...]:
    """Without spaces, so that `handleId` and `Handle ID` are one name."""
    return tuple(filter(None, names.replace(" ", "").split(",")))


def _names(**fields: str) -> dict[str, tuple[str, ...]]:
    return {name: _listed(names) for name, names in fields.items()}


COMMON = _names(
    listing="parley id",
    sku="sku, custom label sku, custom label, seller sku, item sku, product sku, product code, "
    "item code, stock code, artikelnummer, bestandseinheit, ugs",
    title="title, product title, item title, listing title, product name, item name, name, item, "
    "product, items, article, listing, what, thing, titel, artikel, bezeichnung, titre, nom, "
    "titulo, nombre, articulo, producto, titolo, nome, naam",
    description="description, product description, item description, long description, details, "
    "desc, short description, notes, note, comments, beschreibung, descripcion, descrizione, "
    "descricao, omschrijving",
    price="asking price, asking, selling price, sell price, my price, our price, price, "
    "item price, unit price, price each, price per item, listing price, sell for, sell at, "
    "regular price, list price, ask, sale price, retail price, cost, amount, preis, "
    "verkaufspreis, regularer preis, prix, precio, prezzo, preco, prijs",
    sale_price="sale price, angebotspreis",
    on_sale="on sale",
    sale_dates="sale price effective date",
    sale_start="sale start, sale starts, sale start date",
    sale_end="sale end, sale ends, sale end date, sale until",
    currency="currency, currency code, price currency, wahrung, wahrungscode, devise, moneda",
    category="category, categories, category name, product category, product type, type, "
    "department, kategorie, kategorien, categorie, categoria",
    condition="condition, item condition, condition id, cond, zustand, etat",
    pickup_place="pickup place, pickup location, pick up location, location, city, town, ort",
    shipping_price="shipping price, shipping cost, shipping fee, shipping, postage, delivery cost, "
    "delivery price, versandkosten",
    status="status, published, visible, active, for sale, available",
    sold="sold",
    stock="availability, in stock, quantity, qty, stock, stuckzahl",
    photos="photos, photo, images, image, pictures, picture, photo file, image file, photo url, "
    "image url, image link, additional image link, item photo url, picurl, file name, "
    "bild, bilder, foto, fotos",
)


@dataclass(frozen=True)
class Shop:
    label: str
    signs: tuple[str, ...] = ()
    """Each lists columns that, together, only this kind of file has."""
    names: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """In place of the common ones."""


PARLEY = Shop("Parley export", ("sku, currency, pickup place, shipping price, status, photos",))
SHOPIFY = Shop(
    "Shopify export",
    ("handle, variant price", "handle, title, option1 value", "url handle, title"),
    _names(
        sku="handle, url handle",
        description="body html, description, body",
        price="variant price, price",
        category="type, custom product type, product category, standardized product type",
        condition="google shopping condition, condition",
        status="status, published, published on online store",
        stock="variant inventory qty, inventory quantity",
        tracker="variant inventory tracker, inventory tracker",
        oversell="variant inventory policy, continue selling when out of stock",
        photos="image src, product image url, image source, variant image, variant image url",
        group="handle, url handle",
    ),
)
# Its headings are in the shop's language. Its cells are always in English.
WOOCOMMERCE = Shop(
    "WooCommerce export",
    (
        *("type, name, regular price", "parent, name, regular price"),
        *("typ, name, regularer preis", "type, nom, tarif regulier", "tipo, nombre, precio normal"),
    ),
    _names(
        description="description, short description, beschreibung, kurzbeschreibung, "
        "description courte, descripcion, descripcion corta",
        price="regular price, regularer preis, tarif regulier, precio normal",
        sale_price="sale price, angebotspreis, tarif promo, precio rebajado",
        category="categories, kategorien, categorias",
        status="status, published, veroffentlicht, publie, publicado",
        visibility="visibility in catalog, visibility in catalogue, sichtbarkeit im katalog, "
        "katalogsichtbarkeit, visibilite dans le catalogue, visibilidad en el catalogo",
        stock="in stock, vorratig, en stock, en inventario",
        sale_start="date sale price starts, datum an dem angebotspreis beginnt, "
        "datum an dem der angebotspreis beginnt, date de debut de promo, "
        "dia en que empieza el precio rebajado",
        sale_end="date sale price ends, datum an dem angebotspreis endet, "
        "datum an dem der angebotspreis endet, date de fin de promo, "
        "dia en que termina el precio rebajado",
        photos="images, bilder, imagenes",
        id="id",
        code="sku, artikelnummer, ugs",
        kind="type, typ, tipo",
        parent="parent, ubergeordnetes produkt, superior",
        members="grouped products, gruppierte produkte, groupes de produits, productos agrupados",
    ),
)
SQUARESPACE = Shop(
    "Squarespace export",
    ("product type non editable, title", "product id non editable, title"),
    _names(category="categories", photos="hosted image urls", id="product id non editable"),
)
WIX = Shop(
    "Wix export",
    ("handle id, field type", "handle, field type"),
    _names(
        sku="handle id, handle",
        description="description, plain description",
        price="price",
        category="collection, primary category slug, category slugs",
        stock="inventory",
        photos="product image url, media",
        group="handle id, handle",
        surcharge="surcharge",
        discount_mode="discount mode",
        discount="discount value",
    ),
)
ETSY = Shop("Etsy export", ("title, currency code, materials", "titel, wahrungscode"))
EBAY = Shop(
    "eBay file",
    ("action, title, category id", "action, title, start price", "item number, title, start price"),
    _names(
        sku="custom label sku, custom label",
        price="price, start price, current price, buy it now price",
        buy_now="buy it now price, auction buy it now price",
        format="format",
        category="category name, ebay category 1 name",
        condition="condition id, condition",
        shipping_price="shipping service 1 cost, shipping cost",
        status="action",
        stock="available quantity, quantity",
    ),
)
FEED = Shop(
    "Google or Meta feed",
    ("id, title, link", "id, title, availability", "id, title, image link"),
    _names(
        sku="id",
        price="price",
        category="product type, google product category, fb product category",
        shipping_price="",
        status="status, visibility",
        stock="availability",
    ),
)
SHEET = Shop("Spreadsheet")


def shop_of(names: Collection[str]) -> Shop:
    for shop in (PARLEY, WIX, SHOPIFY, WOOCOMMERCE, SQUARESPACE, ETSY, EBAY, FEED):
        if any(all(name in names for name in _listed(sign)) for sign in shop.signs):
            return shop
    return SHEET
