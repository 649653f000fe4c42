"""Cutting pasted text into items. Every word ends up in one piece, in the order written."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import takewhile

from chat.pile.parsing.lines import Line
from chat.pile.parsing.pricing import Tag, ends_in_bare_number, price_of
from market.core.text import paragraphs

_RULE = re.compile(r"[\s\-=_*~#.·•—–]*")
_JOINT = re.compile(
    r"([,;]\s+(?:and |& )?|;|\s[|/•]\s|(?<=[0-9])(?:\.| and| &) +|,(?![0-9]))", re.IGNORECASE
)
_INTRODUCTION = re.compile(r"([^:]{1,120}:)\s+(.+)")
_FEWEST_IN_A_RUN = 3
_LONGEST_ADVERT = 200


@dataclass(frozen=True)
class Piece:
    text: str
    is_item: bool = True
    """False for a heading, a greeting or a thing that is sold."""
    price: Decimal | None = None
    doubt: str = ""
    """What the seller should know about the price."""
    bare: bool = False
    """Whether its list writes prices as plain numbers."""
    is_sold: bool = False


@dataclass
class _Group:
    lines: list[Line]
    is_item: bool
    heading: Line | None = None


def split_pile(text: str) -> list[Piece]:
    blocks = _blocks(text)
    bare = _prices_are_bare([line for block in blocks for line in block])
    blocks = [[replace(line, bare=bare) for line in block] for block in blocks]
    priced = [block for block in blocks if any(line.tags for line in block)]
    single = sum(3 * sum(map(_is_listed, block[1:])) < len(block) for block in priced)
    spaced = single > 1 and 2 * single > len(priced)
    groups: list[_Group] = []
    for block in blocks:
        is_closing = block is blocks[-1] and len(priced) > 1
        if groups and _is_further_paragraph(block, groups[-1], is_closing=is_closing):
            groups[-1].lines += [Line(""), *block]
        else:
            _add_block(groups, block, spaced=spaced)
    return [_piece(group, bare) for group in groups]


def split_at_rules(text: str) -> list[Piece]:
    """Only where the seller has drawn a line of dashes."""
    parts = re.split(r"(?m)^ *[-–—][-–— ]*$", paragraphs(text))
    groups = [[Line(raw) for raw in part.strip().split("\n")] for part in parts if part.strip()]
    return [_piece(_Group(lines, is_item=True), bare=False) for lines in groups]


def _blocks(text: str) -> list[list[Line]]:
    blocks: list[list[Line]] = [[]]
    for raw in paragraphs(text).splitlines():
        if not _RULE.fullmatch(raw) and (line := Line.read(raw)).text:
            blocks[-1].append(line)
        elif blocks[-1]:
            blocks.append([])
    return [block for block in blocks if block]


def _prices_are_bare(lines: list[Line]) -> bool:
    """The 360 of "Xbox 360" is no price, unless that is how most of the list is written."""
    parts = [p for line in lines if not line.is_chatter for p in line.public.split(", ")]
    count = sum(map(ends_in_bare_number, parts))
    signed = sum(any(tag.value != 0 for tag in line.tags) for line in lines)
    return count >= _FEWEST_IN_A_RUN and 2 * count > len(parts) and count > 2 * signed


def _run(line: Line) -> list[Line]:
    """Makes three lines of "Sofa $100, desk $40, lamp $5". Any other line stays whole."""
    head, rest = [], line.text
    if (found := _INTRODUCTION.fullmatch(rest)) and not Line(found[1]).names_a_thing:
        head, rest = [replace(line, text=found[1], bulleted=False)], found[2]
    cut = _JOINT.split(rest)
    parts = [replace(line, text=text) for text in cut[::2]]
    if len(parts) < 2 or line.is_only_a_price:
        return [line]
    things = [part.names_a_thing and not (part.is_detail or part.is_chatter) for part in parts]
    priced = sum(part.is_marked and not (part.is_sold and part.is_detail) for part in parts)
    if priced < 2:
        is_list = not priced and not line.is_detail and sum(things) >= _FEWEST_IN_A_RUN
        if not is_list or line.bulleted or 3 * sum(things) < 2 * len(parts):
            return [line]
    texts, complete = [cut[0]], parts[0].is_marked and not parts[0].is_only_a_price
    for joint, part, is_thing in zip(cut[1::2], parts[1:], things[1:], strict=True):
        if (complete and (is_thing or part.is_entry)) or not (priced or part.is_detail):
            texts.append(part.text)
            complete = part.is_marked
        else:
            texts[-1] += joint + part.text
            complete = complete or part.is_marked
    if len(texts) == 1:
        return [line]
    return head + [
        replace(line, text=text.strip(), bulleted=True, bullet="") for text in texts if text
    ]


def _add_block(groups: list[_Group], block: list[Line], *, spaced: bool) -> None:
    """`spaced` says that the paste keeps its priced things apart by empty lines."""
    heading = groups[-1].lines[0] if groups and groups[-1].lines[0].is_heading else None
    if block[0].is_entry and len(_run(block[0])) == 1 and _is_advert(block, spaced):
        groups.append(_Group(block, is_item=True, heading=heading))
        return
    lines = [(part, at) for at, line in enumerate(block) for part in _run(line)]
    current, may_be_advert, taken = None, len(block) <= _LONGEST_ADVERT, 0
    for number, (line, at) in enumerate(lines):
        if at < taken:
            continue
        following = [part for part, _ in lines[number + 1 : number + 2]]
        if current and _continues(line, current, following):
            current.lines.append(line)
        elif line.is_chatter or _heads(line, following, alone=len(lines) == 1):
            groups.append(_Group([line], is_item=False))
            current, heading = None, line if line.prices_all or not line.is_chatter else heading
        elif may_be_advert and not current and line is block[at] and _is_advert(block[at:], spaced):
            groups.append(_Group(block[at:], is_item=True, heading=heading))
            return
        else:
            is_whole = line is block[at] and line.is_entry and not line.bulleted
            body = _body(block[at + 1 :]) if is_whole else []
            groups.append(current := _Group([line, *body], is_item=True, heading=heading))
            taken = at + len(body) + is_whole


def _is_listed(line: Line) -> bool:
    """As "Desk $40" is, and "I can add the desk for $40" is not."""
    return line.is_entry and not line.is_sentence


def _is_further_paragraph(block: list[Line], above: _Group, *, is_closing: bool) -> bool:
    """Whether an advert goes on below an empty line or a rule."""
    first, title, has_body = block[0], above.lines[0], len(above.lines) > 1
    if not above.is_item or any(map(_is_listed, block)):
        return False
    has_price = any(line.tags for line in above.lines)
    if has_price and any(line.tags and not _restates(line, title) for line in block):
        return has_body and (first.refers_back or (first.speaks and not first.offers_a_thing))
    if first.is_chatter or first.is_heading:
        # One that stands alone heads what follows, and the last one speaks for the whole sale.
        is_apart = is_closing if first.is_chatter else len(block) == 1 or block[1].is_title
        return has_body and not is_apart
    if first.is_detail or first.refers_back:
        return True
    if (first.is_title and not (first.bulleted and has_body)) or (title.bulleted and not has_body):
        return False
    if has_body:
        return bool(title.tags) and not first.offers_a_thing
    is_body = first.is_prose or first.bulleted or len(block) > 1
    return is_body and not title.is_prose and not (title.tags and first.offers_a_thing)


def _heads(line: Line, following: list[Line], *, alone: bool) -> bool:
    if not following:
        return line.is_heading and (alone or not line.names_a_thing)
    below = following[0]
    if below.is_detail and not below.is_heading:
        return False
    if line.is_heading or (line.prices_a_kind and below.bulleted):
        return True
    if line.bulleted or line.tags or len(line.words) > 4:
        return False
    shouts = line.text.isupper() and not below.text.isupper() and not line.names_a_thing
    return below.is_entry and (below.bulleted or shouts)


def _is_advert(lines: list[Line], spaced: bool) -> bool:
    """Whether all of these lines are about the one thing that the first names."""
    first, *rest = lines
    if not rest or (first.bulleted and rest[0].bulleted and not (spaced and first.tags)):
        return False
    if first.is_entry:
        if first.prices_a_kind and rest[0].bulleted:
            return False
        others = [line for line in rest if line.is_entry and not _restates(line, first)]
        if not others:
            return spaced or not all(line.is_title and len(line.words) < 5 for line in rest)
        if not any(map(_is_listed, others)):
            return spaced or 2 * len(others) < len(rest)
        # Among many lines of a body, "New tyres ($60)" and "Ports: 2" are no things for sale.
        signed = [any(tag.signed for tag in line.tags) for line in (first, *others)]
        is_few = 3 * len(others) < len(rest) and not rest[0].is_entry
        return is_few and (spaced or (signed[0] and not any(signed[1:])))
    priced = [line for line in rest if line.is_entry or line.is_only_a_price]
    if len(priced) > 1 or any(line.is_heading and not line.is_detail for line in rest[:1]):
        return False
    body = [line for line in rest if not line.is_chatter]
    if priced and not _is_listed(priced[0]):
        return True
    things = sum(line.is_title for line in body)
    if priced:
        return not things and first.names_a_thing and not body[0].tags
    return any(line.is_detail or line.is_prose for line in body) and 2 * things <= len(body)


def _restates(line: Line, title: Line) -> bool:
    """As "I am asking $90" does, or "I will deliver for free"."""
    asked = {0, *(tag.value for tag in title.tags)}
    is_remark = (line.speaks or line.is_detail) and not line.is_sold
    return is_remark and all(tag.value in asked for tag in line.tags)


def _body(below: list[Line]) -> list[Line]:
    """What describes an entry in a list, where no empty line says how far that goes."""
    run = list(takewhile(lambda line: not (line.is_entry or line.is_only_a_price), below))
    own = [line for line in run if not line.is_chatter]
    described = sum(line.is_detail or line.is_prose for line in own)
    return run if described > 1 and 2 * sum(line.is_title for line in own) < len(own) else []


def _continues(line: Line, item: _Group, following: list[Line]) -> bool:
    first, has_price = item.lines[0], any(each.tags for each in item.lines)
    if line.is_heading and following and not following[0].is_detail:
        return False
    if line.is_entry:
        return line.refers_back and not (has_price or line.bulleted)
    if line.is_only_a_price and has_price and not line.indent:
        return not (following and not following[0].tags)
    if line.indent > first.indent + 1:
        return True
    if line.is_chatter or (line.bulleted and first.bulleted):
        return False
    before_its_price = not has_price and following and following[0].is_only_a_price
    is_body = has_price and (line.bulleted or (line.is_prose and not line.offers_a_thing))
    return line.is_detail or is_body or bool(before_its_price and not line.names_a_thing)


def _piece(group: _Group, bare: bool) -> Piece:
    first, *rest = group.lines
    text = "\n".join([first.text, *(line.bullet + line.text for line in rest)])
    public = "\n".join(line.public for line in group.lines)
    tag = price_of(public, bare=bare) or _inherited(group.heading)
    marks = [line for line in (*rest, group.heading) if line and not line.words]
    is_sold = group.is_item and any(line.is_sold for line in (first, *marks))
    price, doubt = (tag.value, tag.doubt) if tag else (None, "")
    return Piece(text, group.is_item and not is_sold, price, doubt, bare, is_sold)


def _inherited(heading: Line | None) -> Tag | None:
    if not (heading and heading.tags):
        return None
    tag = heading.tags[0]
    return replace(tag, doubt=tag.doubt if tag.value is None else "The price is its heading’s.")
