import json
from collections.abc import Sequence

from market.search.fulltext.dialect import Statement

ADD = """
    INSERT INTO market_words (rowid, title, description)
    SELECT new.id, new.title, new.description WHERE new.status = 'active';
"""
REMOVE = """
    DELETE FROM market_words WHERE rowid = old.id;
    DELETE FROM market_embedding WHERE listing_id = old.id;
"""


class SQLite:
    is_installed = """
        SELECT count(*) = 3 FROM sqlite_master WHERE type = 'trigger' AND name LIKE 'market_words_%'
    """
    lift_triggers: Sequence[str] = [
        f"DROP TRIGGER IF EXISTS market_words_{event}" for event in ("insert", "update", "delete")
    ]
    install: Sequence[str] = [
        "DROP TABLE IF EXISTS market_terms",
        "DROP TABLE IF EXISTS market_words",
        """CREATE VIRTUAL TABLE market_words
           USING fts5(title, description, tokenize = 'unicode61 remove_diacritics 2')""",
        "CREATE VIRTUAL TABLE market_terms USING fts5vocab(market_words, col)",
        """INSERT INTO market_words (rowid, title, description)
           SELECT id, title, description FROM market_listing WHERE status = 'active'""",
        f"CREATE TRIGGER market_words_insert AFTER INSERT ON market_listing BEGIN {ADD} END",
        f"CREATE TRIGGER market_words_delete AFTER DELETE ON market_listing BEGIN {REMOVE} END",
        f"""CREATE TRIGGER market_words_update AFTER UPDATE ON market_listing
            WHEN (old.title, old.description, old.status)
              != (new.title, new.description, new.status)
            BEGIN {REMOVE} {ADD} END""",
    ]

    def containing(self, phrases: Sequence[Sequence[str]], titles_only: bool) -> Statement:
        either = " OR ".join(f'"{" ".join(phrase)}"' for phrase in phrases)
        match = f"title : ({either})" if titles_only else either
        return "SELECT rowid FROM market_words WHERE market_words MATCH %s", [match]

    def known_words(self, words: list[str]) -> Statement:
        sql = """SELECT value FROM json_each(%s) WHERE EXISTS
                 (SELECT 1 FROM market_words WHERE market_words MATCH '"' || value || '"')"""
        return sql, [json.dumps(words)]

    def title_words_from(self, letter: str) -> Statement:
        sql = "SELECT term FROM market_terms WHERE term >= %s AND term <= %s AND col = 'title'"
        return sql, [letter, letter + "\U0010ffff"]

    def id_list(self, ids: list[int]) -> Statement:
        return "SELECT value FROM json_each(%s)", [json.dumps(ids)]
