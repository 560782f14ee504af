"""Runs, raw objects, checkpoints, quarantine and the records of derived files."""

from alembic import op

revision = "0001"
down_revision = None

STAMPS = """
    run_id text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now()
"""


def upgrade() -> None:
    _runs()
    _raw()
    _derived()
    op.execute("""
        CREATE TABLE trading_days (
            trading_date date PRIMARY KEY,
            opens_at timestamptz NOT NULL,
            closes_at timestamptz NOT NULL,
            calendar_version text NOT NULL
        );
        CREATE UNLOGGED TABLE rate_limits (source text PRIMARY KEY, next_request_at timestamptz NOT NULL);
        CREATE SCHEMA IF NOT EXISTS dagster;
    """)


def _runs() -> None:
    op.execute(f"""
        CREATE TABLE job_runs (
            number integer GENERATED ALWAYS AS IDENTITY UNIQUE,
            job_name text NOT NULL,
            source text NOT NULL,
            mode text NOT NULL CHECK (mode IN ('poll', 'backfill', 'import')),
            status text NOT NULL DEFAULT 'created' CHECK (status IN (
                'created', 'running', 'raw_saved', 'staged', 'structured_written', 'validated',
                'completed', 'failed_retriable', 'failed_terminal', 'quarantined')),
            dagster_run_id text,
            first_date date,
            last_date date,
            counts jsonb NOT NULL DEFAULT '{{}}',
            error text,
            finished_at timestamptz,
            {STAMPS},
            PRIMARY KEY (run_id)
        );
        CREATE INDEX ON job_runs (source, number);
        CREATE INDEX ON job_runs (dagster_run_id);
        CREATE INDEX job_runs_open ON job_runs (number) WHERE finished_at IS NULL;

        CREATE TABLE job_run_transitions (
            run_id text NOT NULL REFERENCES job_runs ON DELETE CASCADE,
            status text NOT NULL,
            created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
            PRIMARY KEY (run_id, status)
        );
        CREATE TABLE job_run_logs (
            number bigint GENERATED ALWAYS AS IDENTITY,
            run_id text NOT NULL REFERENCES job_runs ON DELETE CASCADE,
            level text NOT NULL,
            message text NOT NULL,
            created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
            PRIMARY KEY (run_id, number)
        );

        CREATE FUNCTION job_runs_move() RETURNS trigger LANGUAGE plpgsql SET search_path = public AS $$
        DECLARE
            steps text[] = '{{created,running,raw_saved,staged,structured_written,validated}}';
        BEGIN
            IF TG_OP = 'UPDATE' THEN
                IF NEW.status = OLD.status THEN
                    RETURN NULL;
                ELSIF OLD.status <> ALL (steps)
                    OR array_position(steps, NEW.status) < array_position(steps, OLD.status) THEN
                    RAISE check_violation USING MESSAGE = 'run ' || OLD.run_id || ' cannot move from '
                        || OLD.status || ' to ' || NEW.status;
                END IF;
            END IF;
            INSERT INTO job_run_transitions (run_id, status) VALUES (NEW.run_id, NEW.status);
            RETURN NULL;
        END $$;
        CREATE TRIGGER move AFTER INSERT OR UPDATE OF status ON job_runs
            FOR EACH ROW EXECUTE FUNCTION job_runs_move();
    """)


def _raw() -> None:
    op.execute(f"""
        CREATE TABLE raw_objects (
            source text COLLATE "C" NOT NULL,
            sequence bigint NOT NULL,
            object_key text COLLATE "C" NOT NULL,
            version integer NOT NULL,
            raw_path text COLLATE "C" NOT NULL UNIQUE,
            sha256 text NOT NULL,
            payload_bytes bigint NOT NULL,
            object_type text NOT NULL,
            logical_date date NOT NULL,
            fetched_at timestamptz NOT NULL,
            sidecar json NOT NULL,
            state text NOT NULL DEFAULT 'saved' CHECK (state IN ('saved', 'loaded', 'quarantined')),
            parser_version integer NOT NULL DEFAULT 0,
            revised_rows bigint NOT NULL DEFAULT 0,
            {STAMPS},
            PRIMARY KEY (source, sequence),
            UNIQUE (source, object_key, version)
        );
        CREATE INDEX ON raw_objects (source, logical_date);
        CREATE INDEX ON raw_objects (source, parser_version);
        CREATE INDEX raw_objects_saved ON raw_objects (source, sequence) WHERE state = 'saved';
        CREATE INDEX raw_objects_revising ON raw_objects (source, sequence) WHERE revised_rows > 0;

        CREATE TABLE source_checkpoints (
            source text NOT NULL,
            stream text COLLATE "C" NOT NULL,
            entity text COLLATE "C" NOT NULL,
            complete_dates datemultirange NOT NULL DEFAULT '{{}}',
            cursor text,
            {STAMPS},
            PRIMARY KEY (source, stream, entity)
        );

        CREATE TABLE quarantine (
            quarantine_id text PRIMARY KEY,
            source text NOT NULL,
            state text NOT NULL CHECK (state IN ('open', 'resolved', 'leftover')),
            origin text NOT NULL,
            object_key text COLLATE "C",
            path text NOT NULL,
            sha256 text NOT NULL,
            reason text NOT NULL,
            details json NOT NULL,
            {STAMPS}
        );
        CREATE INDEX quarantine_open ON quarantine (source, object_key) WHERE state = 'open';
    """)


def _derived() -> None:
    op.execute(f"""
        CREATE TABLE staging_writes (
            number bigint GENERATED ALWAYS AS IDENTITY,
            path text COLLATE "C" NOT NULL,
            source text NOT NULL,
            logical_date date NOT NULL,
            table_name text NOT NULL,
            inputs bigint[] NOT NULL,
            parser_version integer NOT NULL,
            rows bigint NOT NULL,
            bytes bigint NOT NULL,
            modified_ns bigint NOT NULL,
            xxh3 text NOT NULL,
            {STAMPS},
            PRIMARY KEY (path, number)
        );
        CREATE INDEX ON staging_writes (source, logical_date);
        CREATE INDEX ON staging_writes USING gin (inputs);

        CREATE TABLE table_partitions (
            table_name text NOT NULL,
            partition text[] COLLATE "C" NOT NULL,
            source text NOT NULL,
            logical_date date NOT NULL,
            inputs bigint[] NOT NULL,
            rows bigint NOT NULL,
            {STAMPS},
            PRIMARY KEY (table_name, partition)
        );
        CREATE INDEX ON table_partitions (source, logical_date);
        CREATE INDEX ON table_partitions USING gin (inputs);

        CREATE TABLE parquet_manifest (
            path text COLLATE "C" PRIMARY KEY,
            table_name text NOT NULL,
            partition text[] COLLATE "C" NOT NULL,
            sha256 text NOT NULL,
            bytes bigint NOT NULL,
            rows bigint NOT NULL,
            inputs text[] NOT NULL,
            {STAMPS}
        );
        CREATE INDEX ON parquet_manifest (table_name, partition);
    """)
