from collections.abc import Sequence

from market.search.fulltext.dialect import EVERYTHING, Statement

LOG = """INSERT INTO market_changes VALUES ({0}, pg_current_xact_id())
         ON CONFLICT (id) DO UPDATE SET writer = excluded.writer;"""


class PostgreSQL:
    is_installed = """
        SELECT count(*) = 2 FROM pg_trigger
        WHERE starts_with(tgname, 'market_words') AND tgrelid = 'market_listing'::regclass
    """
    lift_triggers: Sequence[str] = ["DROP FUNCTION IF EXISTS market_keep_words CASCADE"]
    install: Sequence[str] = [
        # Splits and folds as market.search.words does; the stock parser keeps "a/b" in one piece.
        r"""CREATE OR REPLACE FUNCTION market_words_of(text) RETURNS tsvector
            LANGUAGE sql IMMUTABLE AS $$
              SELECT to_tsvector('simple', regexp_replace(normalize(
                regexp_replace(normalize(lower($1), NFD), '(?<=[a-z])[\u0300-\u036f]+', '', 'g'),
                NFC), '[^[:alnum:]]+', ' ', 'g'))
            $$""",
        "DROP TABLE IF EXISTS market_words",
        "CREATE TABLE market_words (id bigint PRIMARY KEY, whole tsvector)",
        "DROP TABLE IF EXISTS market_unembedded",
        "CREATE TABLE market_unembedded (id bigint PRIMARY KEY)",
        "CREATE TABLE IF NOT EXISTS market_changes (id bigint PRIMARY KEY, writer xid8)",
        "CREATE INDEX IF NOT EXISTS market_changes_writer ON market_changes (writer)",
        LOG.format(EVERYTHING),
        # A plan made while a table is empty would scan it still when an import has filled it.
        f"""CREATE FUNCTION market_keep_words() RETURNS trigger
           LANGUAGE plpgsql SET enable_seqscan = off AS $$
           BEGIN
             {LOG.format(f"coalesce(new.id, old.id, {EVERYTHING})")}
             IF tg_op = 'TRUNCATE' THEN
               TRUNCATE market_words, market_unembedded;
             ELSIF (old.title, old.description, old.status)
                IS DISTINCT FROM (new.title, new.description, new.status) THEN
               IF tg_op != 'INSERT' THEN
                 DELETE FROM market_words WHERE id = old.id;
                 DELETE FROM market_embedding WHERE listing_id = old.id;
                 DELETE FROM market_unembedded WHERE id = old.id;
               END IF;
               IF new.status = 'active' THEN
                 INSERT INTO market_words
                 VALUES (new.id, market_words_of(new.title || ' ' || new.description));
                 INSERT INTO market_unembedded VALUES (new.id);
               END IF;
             END IF;
             RETURN NULL;
           END $$""",
        """CREATE TRIGGER market_words AFTER INSERT OR UPDATE OR DELETE ON market_listing
           FOR EACH ROW EXECUTE FUNCTION market_keep_words()""",
        """CREATE TRIGGER market_words_truncate AFTER TRUNCATE ON market_listing
           EXECUTE FUNCTION market_keep_words()""",
        """INSERT INTO market_words SELECT id, market_words_of(title || ' ' || description)
           FROM market_listing WHERE status = 'active'""",
        "CREATE INDEX ON market_words USING gin (whole) WITH (fastupdate = off)",
        """INSERT INTO market_unembedded SELECT id FROM market_listing WHERE status = 'active'
           EXCEPT SELECT listing_id FROM market_embedding""",
    ]

    def containing(self, phrases: Sequence[Sequence[str]]) -> Statement:
        either = " | ".join(" <-> ".join(phrase) for phrase in phrases)
        sql = "SELECT string_agg(id::text, ',') FROM market_words WHERE whole @@ %s::tsquery"
        return sql, [either]

    def known_words(self, words: list[str]) -> Statement:
        sql = """SELECT word FROM unnest(%s::text[]) word
                 WHERE (SELECT count(*) FROM market_words WHERE whole @@ word::tsquery) > 0"""
        return sql, [words]

    def changed_since(self, mark: str | None) -> Statement:
        # Transactions commit in any order, so the mark is a snapshot: it says which had not yet.
        # The upper bound leaves out numbers that were restored from another server.
        sql = """SELECT pg_current_snapshot()::text, string_agg(id::text, ',') FROM market_changes
                 WHERE writer >= pg_snapshot_xmax(%s::pg_snapshot)
                   AND writer < pg_snapshot_xmax(pg_current_snapshot())
                 OR writer = ANY(ARRAY(SELECT pg_snapshot_xip(%s::pg_snapshot)))
                 OR writer = pg_current_xact_id_if_assigned()"""
        return sql, [mark, mark]

    def id_list(self, ids: list[int]) -> Statement:
        return "SELECT unnest(%s::bigint[])", ["{" + ",".join(map(str, ids)) + "}"]
