import json
from collections.abc import Sequence

from market.search.fulltext.dialect import EVERYTHING, Statement

ADD = """
    INSERT INTO market_words (rowid, title, description)
    SELECT new.id, new.title, new.description WHERE new.status = 'active';
    INSERT INTO market_unembedded SELECT new.id WHERE new.status = 'active';
"""
REMOVE = """
    DELETE FROM market_words WHERE rowid = old.id;
    DELETE FROM market_embedding WHERE listing_id = old.id;
    DELETE FROM market_unembedded WHERE id = old.id;
"""
# Not OR REPLACE, which the statement that fires the trigger could overrule.
LOG = (
    "DELETE FROM market_changes WHERE id = {0};",
    "INSERT INTO market_changes (id) VALUES ({0});",
)
LOG_OLD, LOG_NEW = (" ".join(LOG).format(row) for row in ("old.id", "new.id"))


class SQLite:
    is_installed = """
        SELECT count(*) = 4 FROM sqlite_master WHERE type = 'trigger' AND name LIKE 'market_words_%'
    """
    lift_triggers: Sequence[str] = [
        f"DROP TRIGGER IF EXISTS market_words_{event}"
        for event in ("insert", "update", "delete", "log")
    ]
    install: Sequence[str] = [
        "DROP TABLE IF EXISTS market_words",
        """CREATE VIRTUAL TABLE market_words
           USING fts5(title, description, tokenize = 'unicode61 remove_diacritics 2')""",
        """INSERT INTO market_words (rowid, title, description)
           SELECT id, title, description FROM market_listing WHERE status = 'active'""",
        "DROP TABLE IF EXISTS market_unembedded",
        "CREATE TABLE market_unembedded (id integer PRIMARY KEY)",
        """INSERT INTO market_unembedded SELECT id FROM market_listing
           WHERE status = 'active' AND id NOT IN (SELECT listing_id FROM market_embedding)""",
        # With one writer at a time, the numbers are in the order of the commits.
        """CREATE TABLE IF NOT EXISTS market_changes
           (number integer PRIMARY KEY AUTOINCREMENT, id integer UNIQUE)""",
        *(statement.format(EVERYTHING) for statement in LOG),
        f"""CREATE TRIGGER market_words_insert AFTER INSERT ON market_listing
            BEGIN {ADD} {LOG_NEW} END""",
        f"""CREATE TRIGGER market_words_delete AFTER DELETE ON market_listing
            BEGIN {REMOVE} {LOG_OLD} END""",
        f"CREATE TRIGGER market_words_log AFTER UPDATE ON market_listing BEGIN {LOG_NEW} END",
        f"""CREATE TRIGGER market_words_update AFTER UPDATE ON market_listing
            WHEN (old.title, old.description, old.status)
              != (new.title, new.description, new.status)
            BEGIN {REMOVE} {ADD} END""",
    ]

    def containing(self, phrases: Sequence[Sequence[str]]) -> Statement:
        either = " OR ".join(f'"{" ".join(phrase)}"' for phrase in phrases)
        return "SELECT group_concat(rowid) FROM market_words WHERE market_words MATCH %s", [either]

    def known_words(self, words: list[str]) -> Statement:
        sql = """SELECT value FROM json_each(%s) WHERE EXISTS
                 (SELECT 1 FROM market_words WHERE market_words MATCH '"' || value || '"')"""
        return sql, [json.dumps(words)]

    def changed_since(self, mark: str | None) -> Statement:
        sql = """SELECT CAST((SELECT max(number) FROM market_changes) AS text),
                 (SELECT group_concat(id) FROM market_changes WHERE number > %s)"""
        return sql, [mark and int(mark)]

    def id_list(self, ids: list[int]) -> Statement:
        return "SELECT value FROM json_each(%s)", [json.dumps(ids)]
