from collections.abc import Sequence

from market.search.fulltext.dialect import Statement


class PostgreSQL:
    is_installed = """
        SELECT count(*) = 1 FROM pg_trigger
        WHERE tgname = 'market_words' AND tgrelid = 'market_listing'::regclass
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
        "CREATE TABLE market_words (id bigint PRIMARY KEY, title tsvector, whole tsvector)",
        """CREATE FUNCTION market_keep_words() RETURNS trigger LANGUAGE plpgsql AS $$
           BEGIN
             IF (old.title, old.description, old.status)
                IS DISTINCT FROM (new.title, new.description, new.status) THEN
               IF tg_op != 'INSERT' THEN
                 DELETE FROM market_words WHERE id = old.id;
                 DELETE FROM market_embedding WHERE listing_id = old.id;
               END IF;
               INSERT INTO market_words
               SELECT new.id, market_words_of(new.title),
                      market_words_of(new.title || ' ' || new.description)
               WHERE new.status = 'active'
               ON CONFLICT (id) DO UPDATE SET title = excluded.title, whole = excluded.whole;
             END IF;
             RETURN NULL;
           END $$""",
        """CREATE TRIGGER market_words AFTER INSERT OR UPDATE OR DELETE ON market_listing
           FOR EACH ROW EXECUTE FUNCTION market_keep_words()""",
        """INSERT INTO market_words
           SELECT id, market_words_of(title), market_words_of(title || ' ' || description)
           FROM market_listing WHERE status = 'active'""",
        "CREATE INDEX ON market_words USING gin (title) WITH (fastupdate = off)",
        "CREATE INDEX ON market_words USING gin (whole) WITH (fastupdate = off)",
    ]

    def containing(self, phrases: Sequence[Sequence[str]], titles_only: bool) -> Statement:
        either = " | ".join(" <-> ".join(phrase) for phrase in phrases)
        column = "title" if titles_only else "whole"
        return f"SELECT id FROM market_words WHERE {column} @@ %s::tsquery", [either]

    def known_words(self, words: list[str]) -> Statement:
        sql = """SELECT word FROM unnest(%s::text[]) word
                 WHERE (SELECT count(*) FROM market_words WHERE whole @@ word::tsquery) > 0"""
        return sql, [words]

    def title_words_from(self, letter: str) -> Statement:
        sql = """SELECT DISTINCT word FROM market_words, unnest(tsvector_to_array(title)) word
                 WHERE title @@ %s::tsquery AND starts_with(word, %s)"""
        return sql, [f"{letter}:*", letter]

    def id_list(self, ids: list[int]) -> Statement:
        return "SELECT unnest(%s::bigint[])", ["{" + ",".join(map(str, ids)) + "}"]
