"""Cutting pasted text into items. Every word ends up in one piece, in the order written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from chat.pile.contact import without_contact
from chat.pile.lines import Line
from chat.pile.pricing import Tag, ends_in_bare_number, price_of
from market.text import paragraphs

_RULE = re.compile(r"[\s\-=_*~#.·•—–]*")
_JOINT = re.compile(
    r"([,;]\s+(?:and |& )?|;|\s[|/•]\s|(?<=[0-9])(?:\.| and| &) +|,(?![0-9]))", re.IGNORECASE
)
_INTRODUCTION = re.compile(r"([^:]{1,120}:)\s+(.+)")
_FEWEST_IN_A_RUN = 3
_LONGEST_ADVERT = 60


@dataclass(frozen=True)
class Piece:
    text: str
    is_item: bool = True
    """False for a heading or a greeting."""
    price: Decimal | None = None
    doubt: str = ""
    """What the seller should know about the price."""
    bare: bool = False
    """Whether its list writes prices as plain numbers."""


@dataclass
class _Group:
    lines: list[Line]
    is_item: bool
    heading: Line | None = None


def split_pile(text: str) -> list[Piece]:
    blocks = _blocks(text)
    bare = _prices_are_bare([line for block in blocks for line in block])
    blocks = [
        [part for line in block for part in _run(replace(line, bare=bare))] for block in blocks
    ]
    priced_items = [sum(line.is_priced_item for line in block) for block in blocks]
    spaced = sum(priced_items) > 1 and max(priced_items) == 1
    groups: list[_Group] = []
    for block in blocks:
        _add_block(groups, block, spaced=spaced)
    return [_piece(group, bare) for group in groups]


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
    priced = sum(bool(part.tags) for part in parts)
    if priced < 2:
        is_list = not priced and not line.is_detail and sum(things) >= _FEWEST_IN_A_RUN
        if not is_list or line.bulleted or 3 * sum(things) < 2 * len(parts):
            return [line]
    texts, complete = [cut[0]], bool(parts[0].tags) and not parts[0].is_only_a_price
    for joint, part, is_thing in zip(cut[1::2], parts[1:], things[1:], strict=True):
        if (complete and (is_thing or part.is_priced_item)) or not (priced or part.is_detail):
            texts.append(part.text)
            complete = bool(part.tags)
        else:
            texts[-1] += joint + part.text
            complete = complete or bool(part.tags)
    if len(texts) == 1:
        return [line]
    return head + [replace(line, text=text.strip(), bulleted=True) for text in texts if text]


def _add_block(groups: list[_Group], block: list[Line], *, spaced: bool) -> None:
    """`spaced` says that the paste keeps its priced things apart by empty lines."""
    heading = groups[-1].lines[0] if groups and groups[-1].lines[0].is_heading else None
    last = groups[-1] if groups and groups[-1].is_item else None
    if last and _is_further_paragraph(block, last):
        last.lines += [Line(""), *block]
        return
    current, may_be_advert = None, len(block) <= _LONGEST_ADVERT
    for at, line in enumerate(block):
        following = block[at + 1 : at + 2]
        if current and _continues(line, current, following):
            current.lines.append(line)
        elif line.is_chatter or _heads(line, following, alone=len(block) == 1):
            groups.append(_Group([line], is_item=False))
            prices_all = line.tags and re.match(r"(?i)\W*(?:everything|all)\b", line.text)
            current, heading = None, line if prices_all or not line.is_chatter else heading
        elif may_be_advert and not current and _is_advert(block[at:], spaced):
            groups.append(_Group(block[at:], is_item=True, heading=heading))
            return
        else:
            groups.append(current := _Group([line], is_item=True, heading=heading))


def _is_further_paragraph(block: list[Line], item: _Group) -> bool:
    first = block[0]
    if first.bulleted or first.is_heading or sum(line.is_priced_item for line in block) > 1:
        return False
    if any(line.tags for line in block) and any(line.tags for line in item.lines):
        return False
    title = item.lines[0]
    if first.is_prose and len(item.lines) == 1 and not (title.is_prose or title.bulleted):
        return not first.is_chatter and not (title.tags and first.offers_a_thing)
    return first.is_detail and not any(line.is_priced_item for line in block)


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
    return below.is_priced_item and (below.bulleted or shouts)


def _is_advert(lines: list[Line], spaced: bool) -> bool:
    """Whether all of these lines are about the one thing that the first names."""
    first, *rest = lines
    if not rest or any(line.is_heading and not line.is_detail for line in rest):
        return False
    if first.bulleted and any(line.bulleted for line in rest):
        return False
    priced = [line for line in lines if line.tags]
    if sum(line.is_priced_item or line.is_only_a_price for line in priced) > 1:
        return False
    body = [line for line in rest if not line.is_chatter]
    if priced and priced[0].is_only_a_price:
        return True
    things = sum(line.names_a_thing and not (line.is_detail or line.is_prose) for line in body)
    if any(line.is_priced_item and not line.is_prose for line in body):
        return not things and first.names_a_thing and not body[0].tags
    described = any(line.is_detail or line.is_prose for line in body)
    if described and 2 * things <= len(body):
        return True
    return bool(priced) and (spaced or all(line.bulleted for line in body))


def _continues(line: Line, item: _Group, following: list[Line]) -> bool:
    first, has_price = item.lines[0], any(each.tags for each in item.lines)
    if line.is_heading and following and not following[0].is_detail:
        return False
    if line.is_priced_item or (line.is_only_a_price and has_price and not line.indent):
        return line.is_only_a_price and not (following and not following[0].tags)
    if line.indent > first.indent + 1:
        return True
    if line.is_chatter or (line.bulleted and first.bulleted):
        return False
    before_its_price = not has_price and following and following[0].is_only_a_price
    return line.is_detail or bool(before_its_price and not line.names_a_thing)


def _written(lines: list[Line]) -> Iterator[str]:
    yield lines[0].text
    yield from (f"- {line.text}" if line.bulleted else line.text for line in lines[1:])


def _piece(group: _Group, bare: bool) -> Piece:
    text = "\n".join(_written(group.lines))
    tag = price_of(without_contact(text), bare=bare) or _inherited(group.heading)
    return Piece(text, group.is_item, tag.value if tag else None, tag.doubt if tag else "", bare)


def _inherited(heading: Line | None) -> Tag | None:
    if not (heading and heading.tags):
        return None
    tag = heading.tags[0]
    return replace(tag, doubt=tag.doubt if tag.value is None else "The price is its heading’s.")
