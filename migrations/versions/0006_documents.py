"""Document sources, their pages and artifacts, and dataset versions."""

from alembic import op

revision = "0006"
down_revision = "0005"

STAMPS = """
    run_id text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now()
"""
APPEND_ONLY = (
    *("document_pages", "document_changes", "dataset_recipes", "dataset_packs"),
    *("dataset_artifacts", "dataset_entries", "dataset_versions"),
)


def upgrade() -> None:
    _sources()
    _pages()
    _artifacts()
    _versions()
    op.execute("""
        CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            RAISE integrity_constraint_violation USING MESSAGE = TG_OP || ' of ' || TG_TABLE_NAME
                || ' is refused: a published dataset version never changes';
        END $$
    """)
    for table in APPEND_ONLY:
        op.execute(f"""
            CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON {table}
                FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
            ALTER TABLE {table} ENABLE ALWAYS TRIGGER append_only
        """)


def _sources() -> None:
    op.execute("""
        CREATE TABLE document_sources (
            source text COLLATE "C" PRIMARY KEY,
            state text NOT NULL DEFAULT 'pending'
                CHECK (state IN ('pending', 'syncing', 'ready', 'failed', 'disabled')),
            disable_requested boolean NOT NULL DEFAULT false,
            fence bigint NOT NULL DEFAULT 0,
            lease_expires_at timestamptz,
            connector text,
            cursor_revision text NOT NULL DEFAULT '',
            cursor_state text NOT NULL DEFAULT '',
            last_page integer NOT NULL DEFAULT 0,
            published_page integer NOT NULL DEFAULT 0 CHECK (published_page <= last_page),
            recipe text,
            error text,
            run_id text,
            created_at timestamptz NOT NULL DEFAULT now(),
            updated_at timestamptz NOT NULL DEFAULT now(),
            CHECK ((state = 'syncing') = (lease_expires_at IS NOT NULL))
        );
        CREATE FUNCTION document_sources_move() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            IF NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (
                ('pending', 'syncing'), ('pending', 'disabled'), ('syncing', 'ready'), ('syncing', 'failed'),
                ('ready', 'syncing'), ('ready', 'disabled'), ('failed', 'syncing'), ('failed', 'disabled'),
                ('disabled', 'pending')
            ) THEN
                RAISE check_violation USING MESSAGE = 'source ' || OLD.source || ' cannot move from '
                    || OLD.state || ' to ' || NEW.state;
            END IF;
            NEW.updated_at = now();
            RETURN NEW;
        END $$;
        CREATE TRIGGER move BEFORE UPDATE ON document_sources
            FOR EACH ROW EXECUTE FUNCTION document_sources_move();
    """)


def _pages() -> None:
    op.execute(f"""
        CREATE TABLE document_pages (
            source text COLLATE "C" NOT NULL,
            page integer NOT NULL,
            raw_path text COLLATE "C" NOT NULL UNIQUE,
            sha256 text NOT NULL,
            bytes bigint NOT NULL,
            records integer NOT NULL,
            logical_date date NOT NULL,
            ingested_at timestamptz NOT NULL,
            {STAMPS},
            PRIMARY KEY (source, page)
        );
        CREATE INDEX ON document_pages (source, logical_date);

        CREATE TABLE document_changes (
            source text COLLATE "C" NOT NULL,
            page integer NOT NULL,
            position integer NOT NULL,
            document_id text COLLATE "C" NOT NULL,
            key text COLLATE "C" NOT NULL,
            operation text NOT NULL CHECK (operation IN ('upsert', 'delete', 'acl_change', 'note')),
            revision text,
            observed_at timestamptz,
            acl json,
            media_type text,
            metadata json,
            raw_sha256 text,
            raw_offset bigint,
            raw_bytes bigint,
            problem text,
            PRIMARY KEY (source, page, position)
        );
        CREATE INDEX ON document_changes (document_id);

        -- What is held as of the last durable page. (page, position) leads to a row of document_changes.
        CREATE TABLE source_documents (
            source text COLLATE "C" NOT NULL,
            document_id text COLLATE "C" NOT NULL,
            key text COLLATE "C" NOT NULL,
            revision text,
            acl json NOT NULL,
            fingerprint text NOT NULL,
            problem text,
            born_page integer NOT NULL,
            page integer NOT NULL,
            position integer NOT NULL,
            acl_page integer NOT NULL,
            acl_position integer NOT NULL,
            media_type text,
            raw_sha256 text NOT NULL,
            raw_offset bigint NOT NULL,
            raw_bytes bigint NOT NULL,
            PRIMARY KEY (source, document_id)
        );
    """)


def _artifacts() -> None:
    op.execute(f"""
        CREATE TABLE dataset_recipes (recipe text PRIMARY KEY, description json NOT NULL, {STAMPS});

        CREATE TABLE dataset_packs (
            pack integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
            source text COLLATE "C" NOT NULL,
            path text COLLATE "C" NOT NULL UNIQUE,
            sha256 text NOT NULL,
            bytes bigint NOT NULL,
            recipe text NOT NULL REFERENCES dataset_recipes,
            pages integer[] NOT NULL,
            documents integer NOT NULL,
            chunks bigint NOT NULL,
            logical_date date NOT NULL,
            {STAMPS}
        );
        CREATE INDEX ON dataset_packs (source, logical_date);

        -- A normalized text, followed in its pack by the list of its chunks.
        CREATE TABLE dataset_artifacts (
            source text COLLATE "C" NOT NULL,
            artifact_key text COLLATE "C" NOT NULL,
            pack integer NOT NULL,
            text_offset bigint NOT NULL,
            page integer NOT NULL,
            position integer NOT NULL,
            text_sha256 text NOT NULL,
            text_bytes bigint NOT NULL,
            chunks_sha256 text NOT NULL,
            list_bytes bigint NOT NULL,
            chunks integer NOT NULL,
            chunk_bytes bigint NOT NULL,
            format text NOT NULL,
            charset text,
            title text,
            PRIMARY KEY (source, artifact_key)
        );
    """)


def _versions() -> None:
    op.execute(f"""
        CREATE TABLE dataset_versions (
            source text COLLATE "C" NOT NULL,
            version integer NOT NULL,
            kind text NOT NULL CHECK (kind IN ('raw', 'normalized', 'retrieval')),
            content_digest text NOT NULL,
            version_digest text NOT NULL,
            documents bigint NOT NULL,
            chunks bigint NOT NULL,
            bytes bigint NOT NULL,
            additions bigint NOT NULL,
            updates bigint NOT NULL,
            deletions bigint NOT NULL,
            acl_changes bigint NOT NULL,
            stale bigint NOT NULL,
            quarantined bigint NOT NULL,
            last_page integer NOT NULL,
            recipe text NOT NULL REFERENCES dataset_recipes,
            content_sum bytea NOT NULL,
            access_sum bytea NOT NULL,
            logical_date date NOT NULL,
            {STAMPS},
            PRIMARY KEY (source, version, kind)
        );
        CREATE INDEX ON dataset_versions (source, logical_date);

        -- A row for each document that a version changed. It stands until the document's next row.
        CREATE TABLE dataset_entries (
            source text COLLATE "C" NOT NULL,
            version integer NOT NULL,
            document_id text COLLATE "C" NOT NULL,
            key text COLLATE "C" NOT NULL,
            removed boolean NOT NULL,
            born_page integer NOT NULL,
            page integer NOT NULL,
            position integer NOT NULL,
            raw_sha256 text NOT NULL,
            raw_bytes bigint NOT NULL,
            acl json NOT NULL,
            acl_page integer NOT NULL,
            acl_position integer NOT NULL,
            input_key text NOT NULL,
            stale boolean NOT NULL,
            artifact_key text COLLATE "C",
            text_page integer NOT NULL,
            text_position integer NOT NULL,
            text_sha256 text NOT NULL,
            text_bytes bigint NOT NULL,
            chunks_sha256 text NOT NULL,
            chunks integer NOT NULL,
            chunk_bytes bigint NOT NULL,
            PRIMARY KEY (source, document_id, version)
        );
        CREATE INDEX ON dataset_entries (version, source);

        CREATE FUNCTION refuse_late_entries() RETURNS trigger LANGUAGE plpgsql SET search_path = public AS $$
        BEGIN
            IF EXISTS (
                SELECT FROM (SELECT source, min(version) AS version FROM added GROUP BY source) earliest
                JOIN dataset_versions published
                    ON published.source = earliest.source AND published.version >= earliest.version
            ) THEN
                RAISE integrity_constraint_violation USING MESSAGE =
                    'INSERT into dataset_entries is refused: a published dataset version never changes';
            END IF;
            RETURN NULL;
        END $$;
        CREATE TRIGGER sealed AFTER INSERT ON dataset_entries REFERENCING NEW TABLE AS added
            FOR EACH STATEMENT EXECUTE FUNCTION refuse_late_entries();
        ALTER TABLE dataset_entries ENABLE ALWAYS TRIGGER sealed;

        CREATE FUNCTION dataset_members(name text, number integer) RETURNS SETOF dataset_entries
        LANGUAGE sql STABLE AS $$
            SELECT * FROM (
                SELECT DISTINCT ON (document_id) * FROM public.dataset_entries
                WHERE source = name COLLATE "C" AND version <= number ORDER BY document_id DESC, version DESC
            ) latest WHERE NOT removed
        $$;
    """)
