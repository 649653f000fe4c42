"""The closed classes of English words that shape a request or a title. All are in the singular."""

from market.search.words import singular


def _singulars(words: str) -> frozenset[str]:
    return frozenset(map(singular, words.split()))


LINKS = _singulars(
    "for with without w to that which who from in on at of by including includes included incl so "
    "because near under over but"
)
"""What follows one of these describes the thing; what precedes it names the thing."""

JOINS = _singulars("and or plus")

PLACEHOLDERS = _singulars(
    "something somewhere anything everything thing stuff item goods gear equipment supply "
    "essentials product"
)

FILLERS = PLACEHOLDERS | _singulars(
    "a an the some any all my our your his her their me i im we you it its this these those is "
    "are am be do does did have has got can could would will should like likes love loves lover "
    "enjoys into want wants need needs looking find show search buy get see please pls thanks "
    "there what listing idea option related kind type sort one someone somebody person people "
    "enthusiast cheap cheaper cheapest affordable budget inexpensive expensive good great nice "
    "decent best new used second hand secondhand sale available condition quality really very "
    "just about"
)

LITTLE_WORDS = FILLERS | LINKS | JOINS
"""They say nothing about the goods."""

GIFTS = _singulars("gift present")
OCCASIONS = _singulars(
    "birthday christmas xmas anniversary holiday wedding valentine day shower graduation retirement"
)
CHILDREN = _singulars(
    "kid child toddler boy girl son daughter nephew niece grandson granddaughter grandchild "
    "grandkid junior youth preschooler"
)
ADULTS = _singulars(
    "adult man woman lady mum mom mother dad father wife husband partner girlfriend boyfriend "
    "grandma grandpa grandmother grandfather aunt uncle teen teenager friend colleague boss "
    "brother sister him grandad granny cousin coworker neighbour neighbor teacher guy"
)

UNITS = _singulars("size inch cm mm ft kg lb gb tb mb v volt watt")
VAGUE_NOUNS = _singulars("machine system player unit")

QUALIFIERS = UNITS | _singulars(
    "black white grey gray red blue green yellow orange pink purple brown beige navy silver gold "
    "dark big large small little tiny mini medium tall short long wide narrow heavy compact full "
    "xs s m l xl xxl ram ssd hd pro max air ultra single double twin queen king two three four "
    "five six wood wooden metal iron steel plastic leather oak pine cotton wool old vintage "
    "antique retro modern classic electric acoustic digital seater student beginner set kit pair "
    "bundle lot model brand style"
)
"""Words that may follow a thing's name without making it another thing."""

HANDLING_VERBS = _singulars(
    "carry charge clean cut dry fix hang hold iron move mow protect repair store wash water"
)
"""The object of one of these is already owned: "wash clothes" asks for no clothes."""

VERBS = HANDLING_VERBS | _singulars(
    "make keep listen play learn take build grow brew bake fry boil heat sit sleep stay ride "
    "write read wear block watch cook work go"
)
"""A request that starts with one of these states a need, whatever goods it goes on to mention."""


def as_verb(word: str) -> str | None:
    """The verb that a word is, or is the -ing form of."""
    root = word.removesuffix("ing")
    forms = (word,) if root == word else (root, root + "e", root[:-1])
    return next((form for form in forms if form in VERBS), None)
