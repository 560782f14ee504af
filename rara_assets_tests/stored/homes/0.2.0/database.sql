
SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA dagster;
CREATE TYPE public.fact_span AS (
	cik text COLLATE pg_catalog."C",
	taxonomy text COLLATE pg_catalog."C",
	concept text COLLATE pg_catalog."C",
	unit text COLLATE pg_catalog."C",
	period_start date,
	period_end date,
	accession text COLLATE pg_catalog."C",
	value numeric,
	fy bigint,
	fp text,
	form text,
	filed date,
	frame text,
	period text,
	available_at timestamp with time zone,
	source text,
	run_id text,
	raw_path text,
	raw_sha256 text,
	ingested_at timestamp with time zone,
	available_until timestamp with time zone,
	released_at timestamp with time zone
);
CREATE TYPE public.fact_value AS (
	cik text COLLATE pg_catalog."C",
	taxonomy text COLLATE pg_catalog."C",
	concept text COLLATE pg_catalog."C",
	unit text COLLATE pg_catalog."C",
	period_start date,
	period_end date,
	accession text COLLATE pg_catalog."C",
	value numeric,
	fy bigint,
	fp text,
	form text,
	filed date,
	frame text,
	period text,
	available_at timestamp with time zone,
	source text,
	run_id text,
	raw_path text,
	raw_sha256 text,
	ingested_at timestamp with time zone
);
CREATE TYPE public.series_span AS (
	series_id text COLLATE pg_catalog."C",
	observation_date date,
	value numeric,
	frequency text,
	units text,
	realtime_start date,
	available_at timestamp with time zone,
	source text,
	run_id text,
	raw_path text,
	raw_sha256 text,
	ingested_at timestamp with time zone,
	available_until timestamp with time zone
);
CREATE TYPE public.series_value AS (
	series_id text COLLATE pg_catalog."C",
	observation_date date,
	value numeric,
	frequency text,
	units text,
	realtime_start date,
	available_at timestamp with time zone,
	source text,
	run_id text,
	raw_path text,
	raw_sha256 text,
	ingested_at timestamp with time zone
);
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.corporate_actions (
    process_year bigint NOT NULL,
    symbol text NOT NULL COLLATE pg_catalog."C",
    action_type text NOT NULL COLLATE pg_catalog."C",
    action_id text NOT NULL COLLATE pg_catalog."C",
    ex_date date NOT NULL,
    process_date date NOT NULL,
    record_date date,
    payable_date date,
    old_rate numeric,
    new_rate numeric,
    rate numeric,
    is_special boolean,
    new_symbol text COLLATE pg_catalog."C",
    available_at timestamp with time zone NOT NULL,
    source text NOT NULL,
    run_id text NOT NULL,
    raw_path text NOT NULL,
    raw_sha256 text NOT NULL,
    ingested_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE FUNCTION public.corporate_actions_as_of(as_of date, ingested_by date DEFAULT NULL::date) RETURNS SETOF public.corporate_actions
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM corporate_actions_as_of(end_of_day(as_of), end_of_day(ingested_by))
        $$;
CREATE FUNCTION public.corporate_actions_as_of(as_of text DEFAULT NULL::text, ingested_by text DEFAULT NULL::text) RETURNS SETOF public.corporate_actions
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM corporate_actions_as_of(moment(as_of), moment(ingested_by))
        $$;
CREATE FUNCTION public.corporate_actions_as_of(as_of timestamp with time zone, ingested_by timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS SETOF public.corporate_actions
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT  process_year, symbol, action_type, action_id, ex_date, process_date, record_date, payable_date, old_rate, new_rate, rate, is_special, new_symbol, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at FROM corporate_actions_spans(ingested_by)
            WHERE holds_at(available_at, available_until, as_of) 
        $$;
CREATE TABLE public.corporate_actions_history (
    process_year bigint NOT NULL,
    symbol text NOT NULL COLLATE pg_catalog."C",
    action_type text NOT NULL COLLATE pg_catalog."C",
    action_id text NOT NULL COLLATE pg_catalog."C",
    ex_date date NOT NULL,
    process_date date NOT NULL,
    record_date date,
    payable_date date,
    old_rate numeric,
    new_rate numeric,
    rate numeric,
    is_special boolean,
    new_symbol text COLLATE pg_catalog."C",
    available_at timestamp with time zone NOT NULL,
    source text NOT NULL,
    run_id text NOT NULL,
    raw_path text NOT NULL,
    raw_sha256 text NOT NULL,
    ingested_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    available_until timestamp with time zone NOT NULL,
    superseded_at timestamp with time zone NOT NULL,
    superseded_by text NOT NULL
);
CREATE FUNCTION public.corporate_actions_spans(ingested_by timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS SETOF public.corporate_actions_history
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM (
                SELECT process_year, symbol, action_type, action_id, ex_date, process_date, record_date, payable_date, old_rate, new_rate, rate, is_special, new_symbol, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at, NULL::timestamptz, NULL::timestamptz, NULL::text FROM corporate_actions
                UNION ALL
                SELECT process_year, symbol, action_type, action_id, ex_date, process_date, record_date, payable_date, old_rate, new_rate, rate, is_special, new_symbol, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN available_until END, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN superseded_at END, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN superseded_by END FROM corporate_actions_history
            ) versions WHERE (ingested_by IS NULL OR ingested_at <= ingested_by)
        $$;
CREATE TABLE public.dataset_entries (
    source text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    document_id text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    removed boolean NOT NULL,
    born_page integer NOT NULL,
    page integer NOT NULL,
    "position" integer NOT NULL,
    raw_sha256 text NOT NULL,
    raw_bytes bigint NOT NULL,
    acl json NOT NULL,
    acl_page integer NOT NULL,
    acl_position integer NOT NULL,
    input_key text NOT NULL,
    stale boolean NOT NULL,
    artifact_key text COLLATE pg_catalog."C",
    text_page integer NOT NULL,
    text_position integer NOT NULL,
    text_sha256 text NOT NULL,
    text_bytes bigint NOT NULL,
    chunks_sha256 text NOT NULL,
    chunks integer NOT NULL,
    chunk_bytes bigint NOT NULL
);
CREATE FUNCTION public.dataset_members(name text, number integer) RETURNS SETOF public.dataset_entries
    LANGUAGE sql STABLE
    AS $$
            SELECT * FROM (
                SELECT DISTINCT ON (document_id) * FROM public.dataset_entries
                WHERE source = name COLLATE "C" AND version <= number ORDER BY document_id DESC, version DESC
            ) latest WHERE NOT removed
        $$;
CREATE TABLE public.document_artifacts (
    artifact_id text NOT NULL COLLATE pg_catalog."C",
    document_id text NOT NULL COLLATE pg_catalog."C",
    sequence bigint NOT NULL,
    artifact_name text NOT NULL,
    artifact_type text NOT NULL,
    role text NOT NULL,
    filed_type text NOT NULL,
    filed_name text,
    description text,
    mime_type text NOT NULL,
    content_sha256 text NOT NULL,
    content_bytes bigint NOT NULL,
    available_at timestamp with time zone NOT NULL,
    source text NOT NULL,
    run_id text NOT NULL,
    raw_path text NOT NULL,
    raw_sha256 text NOT NULL,
    ingested_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE FUNCTION public.document_artifacts_as_of(as_of date, ingested_by date DEFAULT NULL::date) RETURNS SETOF public.document_artifacts
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM document_artifacts_as_of(end_of_day(as_of), end_of_day(ingested_by))
        $$;
CREATE FUNCTION public.document_artifacts_as_of(as_of text DEFAULT NULL::text, ingested_by text DEFAULT NULL::text) RETURNS SETOF public.document_artifacts
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM document_artifacts_as_of(moment(as_of), moment(ingested_by))
        $$;
CREATE FUNCTION public.document_artifacts_as_of(as_of timestamp with time zone, ingested_by timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS SETOF public.document_artifacts
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT  artifact_id, document_id, sequence, artifact_name, artifact_type, role, filed_type, filed_name, description, mime_type, content_sha256, content_bytes, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at FROM document_artifacts_spans(ingested_by)
            WHERE holds_at(available_at, available_until, as_of) 
        $$;
CREATE TABLE public.document_artifacts_history (
    artifact_id text NOT NULL COLLATE pg_catalog."C",
    document_id text NOT NULL COLLATE pg_catalog."C",
    sequence bigint NOT NULL,
    artifact_name text NOT NULL,
    artifact_type text NOT NULL,
    role text NOT NULL,
    filed_type text NOT NULL,
    filed_name text,
    description text,
    mime_type text NOT NULL,
    content_sha256 text NOT NULL,
    content_bytes bigint NOT NULL,
    available_at timestamp with time zone NOT NULL,
    source text NOT NULL,
    run_id text NOT NULL,
    raw_path text NOT NULL,
    raw_sha256 text NOT NULL,
    ingested_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    available_until timestamp with time zone NOT NULL,
    superseded_at timestamp with time zone NOT NULL,
    superseded_by text NOT NULL
);
CREATE FUNCTION public.document_artifacts_spans(ingested_by timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS SETOF public.document_artifacts_history
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM (
                SELECT artifact_id, document_id, sequence, artifact_name, artifact_type, role, filed_type, filed_name, description, mime_type, content_sha256, content_bytes, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at, NULL::timestamptz, NULL::timestamptz, NULL::text FROM document_artifacts
                UNION ALL
                SELECT artifact_id, document_id, sequence, artifact_name, artifact_type, role, filed_type, filed_name, description, mime_type, content_sha256, content_bytes, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN available_until END, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN superseded_at END, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN superseded_by END FROM document_artifacts_history
            ) versions WHERE (ingested_by IS NULL OR ingested_at <= ingested_by)
        $$;
CREATE TABLE public.document_parties (
    document_id text NOT NULL COLLATE pg_catalog."C",
    accession text NOT NULL COLLATE pg_catalog."C",
    cik text NOT NULL COLLATE pg_catalog."C",
    role text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    available_at timestamp with time zone NOT NULL,
    source text NOT NULL,
    run_id text NOT NULL,
    raw_path text NOT NULL,
    raw_sha256 text NOT NULL,
    ingested_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE FUNCTION public.document_parties_as_of(as_of date, ingested_by date DEFAULT NULL::date) RETURNS SETOF public.document_parties
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM document_parties_as_of(end_of_day(as_of), end_of_day(ingested_by))
        $$;
CREATE FUNCTION public.document_parties_as_of(as_of text DEFAULT NULL::text, ingested_by text DEFAULT NULL::text) RETURNS SETOF public.document_parties
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM document_parties_as_of(moment(as_of), moment(ingested_by))
        $$;
CREATE FUNCTION public.document_parties_as_of(as_of timestamp with time zone, ingested_by timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS SETOF public.document_parties
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT  document_id, accession, cik, role, name, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at FROM document_parties_spans(ingested_by)
            WHERE holds_at(available_at, available_until, as_of) 
        $$;
CREATE TABLE public.document_parties_history (
    document_id text NOT NULL COLLATE pg_catalog."C",
    accession text NOT NULL COLLATE pg_catalog."C",
    cik text NOT NULL COLLATE pg_catalog."C",
    role text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    available_at timestamp with time zone NOT NULL,
    source text NOT NULL,
    run_id text NOT NULL,
    raw_path text NOT NULL,
    raw_sha256 text NOT NULL,
    ingested_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    available_until timestamp with time zone NOT NULL,
    superseded_at timestamp with time zone NOT NULL,
    superseded_by text NOT NULL
);
CREATE FUNCTION public.document_parties_spans(ingested_by timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS SETOF public.document_parties_history
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM (
                SELECT document_id, accession, cik, role, name, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at, NULL::timestamptz, NULL::timestamptz, NULL::text FROM document_parties
                UNION ALL
                SELECT document_id, accession, cik, role, name, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN available_until END, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN superseded_at END, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN superseded_by END FROM document_parties_history
            ) versions WHERE (ingested_by IS NULL OR ingested_at <= ingested_by)
        $$;
CREATE FUNCTION public.document_sources_move() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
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
CREATE TABLE public.documents (
    document_id text NOT NULL COLLATE pg_catalog."C",
    cik text NOT NULL COLLATE pg_catalog."C",
    company_name text NOT NULL,
    accession text NOT NULL COLLATE pg_catalog."C",
    form_type text NOT NULL,
    filing_date date NOT NULL,
    report_date date,
    acceptance_datetime timestamp with time zone,
    primary_document text,
    has_xbrl boolean NOT NULL,
    available_at timestamp with time zone NOT NULL,
    source text NOT NULL,
    run_id text NOT NULL,
    raw_path text NOT NULL,
    raw_sha256 text NOT NULL,
    ingested_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE FUNCTION public.documents_as_of(as_of date, ingested_by date DEFAULT NULL::date) RETURNS SETOF public.documents
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM documents_as_of(end_of_day(as_of), end_of_day(ingested_by))
        $$;
CREATE FUNCTION public.documents_as_of(as_of text DEFAULT NULL::text, ingested_by text DEFAULT NULL::text) RETURNS SETOF public.documents
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM documents_as_of(moment(as_of), moment(ingested_by))
        $$;
CREATE FUNCTION public.documents_as_of(as_of timestamp with time zone, ingested_by timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS SETOF public.documents
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT  document_id, cik, company_name, accession, form_type, filing_date, report_date, acceptance_datetime, primary_document, has_xbrl, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at FROM documents_spans(ingested_by)
            WHERE holds_at(available_at, available_until, as_of) 
        $$;
CREATE TABLE public.documents_history (
    document_id text NOT NULL COLLATE pg_catalog."C",
    cik text NOT NULL COLLATE pg_catalog."C",
    company_name text NOT NULL,
    accession text NOT NULL COLLATE pg_catalog."C",
    form_type text NOT NULL,
    filing_date date NOT NULL,
    report_date date,
    acceptance_datetime timestamp with time zone,
    primary_document text,
    has_xbrl boolean NOT NULL,
    available_at timestamp with time zone NOT NULL,
    source text NOT NULL,
    run_id text NOT NULL,
    raw_path text NOT NULL,
    raw_sha256 text NOT NULL,
    ingested_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    available_until timestamp with time zone NOT NULL,
    superseded_at timestamp with time zone NOT NULL,
    superseded_by text NOT NULL
);
CREATE FUNCTION public.documents_spans(ingested_by timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS SETOF public.documents_history
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM (
                SELECT document_id, cik, company_name, accession, form_type, filing_date, report_date, acceptance_datetime, primary_document, has_xbrl, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at, NULL::timestamptz, NULL::timestamptz, NULL::text FROM documents
                UNION ALL
                SELECT document_id, cik, company_name, accession, form_type, filing_date, report_date, acceptance_datetime, primary_document, has_xbrl, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN available_until END, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN superseded_at END, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN superseded_by END FROM documents_history
            ) versions WHERE (ingested_by IS NULL OR ingested_at <= ingested_by)
        $$;
CREATE FUNCTION public.end_of_day(day date) RETURNS timestamp with time zone
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$
            SELECT (day + time '23:59:59.999999') AT TIME ZONE 'America/New_York'
        $$;
CREATE FUNCTION public.facts_as_of(as_of date, ingested_by date DEFAULT NULL::date) RETURNS SETOF public.fact_value
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM facts_as_of(end_of_day(as_of), end_of_day(ingested_by))
        $$;
CREATE FUNCTION public.facts_as_of(as_of text DEFAULT NULL::text, ingested_by text DEFAULT NULL::text) RETURNS SETOF public.fact_value
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM facts_as_of(moment(as_of), moment(ingested_by))
        $$;
CREATE FUNCTION public.facts_as_of(as_of timestamp with time zone, ingested_by timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS SETOF public.fact_value
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT DISTINCT ON (cik, taxonomy, concept, unit, period_start, period_end) cik, taxonomy, concept, unit, period_start, period_end, accession, value, fy, fp, form, filed,
                CASE WHEN as_of IS NULL THEN frame END, period, available_at,
                source, run_id, raw_path, raw_sha256, ingested_at
            -- Only an ORDER BY of its own builds on the index's order. DISTINCT ON would sort from scratch.
            FROM (
                SELECT * FROM facts_spans(ingested_by)
                -- Of the bare test, the planner expects that it keeps one row in 200.
                WHERE coalesce(holds_at(available_at, available_until, as_of), false)
                ORDER BY cik, taxonomy, concept, unit, period_start, period_end, filed DESC, released_at DESC NULLS FIRST, accession DESC
            ) ranked ORDER BY cik, taxonomy, concept, unit, period_start, period_end, filed DESC, released_at DESC NULLS FIRST, accession DESC
        $$;
CREATE FUNCTION public.facts_spans(ingested_by timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS SETOF public.fact_span
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT cik, taxonomy, concept, unit, period_start, period_end, fact.accession, value,
                fy, fp, form, fact.filed, frame, period_kind(period_start, period_end),
                sharpened(available_at, day_ends_at, released_at),
                source, run_id, raw_path, raw_sha256, ingested_at,
                sharpened(available_until, day_ends_at, released_at), released_at
            FROM xbrl_facts_spans(ingested_by) fact
            -- A union has no statistics, so the planner takes each of its accessions for a new one. Those of
            -- a one-row subquery it expects to repeat, and then it keeps the look-up's answers.
            CROSS JOIN LATERAL (SELECT fact.accession, fact.filed OFFSET 0) cited
            LEFT JOIN LATERAL (
                SELECT filing.available_at AS released_at, end_of_day(cited.filed) AS day_ends_at
                FROM documents_spans(ingested_by) filing
                WHERE filing.accession = cited.accession ORDER BY 1 LIMIT 1
            ) held ON true
        $$;
CREATE FUNCTION public.holds_at(since timestamp with time zone, until timestamp with time zone, as_of timestamp with time zone) RETURNS boolean
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$
            SELECT CASE WHEN as_of IS NULL THEN until IS NULL
                        ELSE since <= as_of AND (until IS NULL OR as_of < until) END
        $$;
CREATE FUNCTION public.job_runs_move() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'public'
    AS $$
        DECLARE
            steps text[] = '{created,running,raw_saved,staged,structured_written,validated}';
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
CREATE TABLE public.macro_series (
    series_id text NOT NULL COLLATE pg_catalog."C",
    title text NOT NULL,
    frequency text NOT NULL,
    units text NOT NULL,
    seasonal_adjustment text,
    notes text,
    available_at timestamp with time zone NOT NULL,
    source text NOT NULL,
    run_id text NOT NULL,
    raw_path text NOT NULL,
    raw_sha256 text NOT NULL,
    ingested_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE FUNCTION public.macro_series_as_of(as_of date, ingested_by date DEFAULT NULL::date) RETURNS SETOF public.macro_series
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM macro_series_as_of(end_of_day(as_of), end_of_day(ingested_by))
        $$;
CREATE FUNCTION public.macro_series_as_of(as_of text DEFAULT NULL::text, ingested_by text DEFAULT NULL::text) RETURNS SETOF public.macro_series
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM macro_series_as_of(moment(as_of), moment(ingested_by))
        $$;
CREATE FUNCTION public.macro_series_as_of(as_of timestamp with time zone, ingested_by timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS SETOF public.macro_series
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT  series_id, title, frequency, units, seasonal_adjustment, notes, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at FROM macro_series_spans(ingested_by)
            WHERE holds_at(available_at, available_until, as_of) 
        $$;
CREATE TABLE public.macro_series_observations (
    series_id text NOT NULL COLLATE pg_catalog."C",
    observation_date date NOT NULL,
    value numeric,
    frequency text NOT NULL,
    units text NOT NULL,
    available_at timestamp with time zone NOT NULL,
    source text NOT NULL,
    run_id text NOT NULL,
    raw_path text NOT NULL,
    raw_sha256 text NOT NULL,
    ingested_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE FUNCTION public.macro_series_observations_as_of(as_of date, ingested_by date DEFAULT NULL::date) RETURNS SETOF public.macro_series_observations
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM macro_series_observations_as_of(end_of_day(as_of), end_of_day(ingested_by))
        $$;
CREATE FUNCTION public.macro_series_observations_as_of(as_of text DEFAULT NULL::text, ingested_by text DEFAULT NULL::text) RETURNS SETOF public.macro_series_observations
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM macro_series_observations_as_of(moment(as_of), moment(ingested_by))
        $$;
CREATE FUNCTION public.macro_series_observations_as_of(as_of timestamp with time zone, ingested_by timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS SETOF public.macro_series_observations
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT  series_id, observation_date, value, frequency, units, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at FROM macro_series_observations_spans(ingested_by)
            WHERE holds_at(available_at, available_until, as_of) 
        $$;
CREATE TABLE public.macro_series_observations_history (
    series_id text NOT NULL COLLATE pg_catalog."C",
    observation_date date NOT NULL,
    value numeric,
    frequency text NOT NULL,
    units text NOT NULL,
    available_at timestamp with time zone NOT NULL,
    source text NOT NULL,
    run_id text NOT NULL,
    raw_path text NOT NULL,
    raw_sha256 text NOT NULL,
    ingested_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    available_until timestamp with time zone NOT NULL,
    superseded_at timestamp with time zone NOT NULL,
    superseded_by text NOT NULL
);
CREATE FUNCTION public.macro_series_observations_spans(ingested_by timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS SETOF public.macro_series_observations_history
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM (
                SELECT series_id, observation_date, value, frequency, units, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at, NULL::timestamptz, NULL::timestamptz, NULL::text FROM macro_series_observations
                UNION ALL
                SELECT series_id, observation_date, value, frequency, units, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN available_until END, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN superseded_at END, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN superseded_by END FROM macro_series_observations_history
            ) versions WHERE (ingested_by IS NULL OR ingested_at <= ingested_by)
        $$;
CREATE TABLE public.macro_series_history (
    series_id text NOT NULL COLLATE pg_catalog."C",
    title text NOT NULL,
    frequency text NOT NULL,
    units text NOT NULL,
    seasonal_adjustment text,
    notes text,
    available_at timestamp with time zone NOT NULL,
    source text NOT NULL,
    run_id text NOT NULL,
    raw_path text NOT NULL,
    raw_sha256 text NOT NULL,
    ingested_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    available_until timestamp with time zone NOT NULL,
    superseded_at timestamp with time zone NOT NULL,
    superseded_by text NOT NULL
);
CREATE FUNCTION public.macro_series_spans(ingested_by timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS SETOF public.macro_series_history
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM (
                SELECT series_id, title, frequency, units, seasonal_adjustment, notes, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at, NULL::timestamptz, NULL::timestamptz, NULL::text FROM macro_series
                UNION ALL
                SELECT series_id, title, frequency, units, seasonal_adjustment, notes, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN available_until END, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN superseded_at END, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN superseded_by END FROM macro_series_history
            ) versions WHERE (ingested_by IS NULL OR ingested_at <= ingested_by)
        $$;
CREATE TABLE public.macro_series_vintages (
    series_id text NOT NULL COLLATE pg_catalog."C",
    observation_date date NOT NULL,
    realtime_start date NOT NULL,
    realtime_end date NOT NULL,
    value numeric,
    available_at timestamp with time zone NOT NULL,
    source text NOT NULL,
    run_id text NOT NULL,
    raw_path text NOT NULL,
    raw_sha256 text NOT NULL,
    ingested_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE FUNCTION public.macro_series_vintages_as_of(as_of date, ingested_by date DEFAULT NULL::date) RETURNS SETOF public.macro_series_vintages
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM macro_series_vintages_as_of(end_of_day(as_of), end_of_day(ingested_by))
        $$;
CREATE FUNCTION public.macro_series_vintages_as_of(as_of text DEFAULT NULL::text, ingested_by text DEFAULT NULL::text) RETURNS SETOF public.macro_series_vintages
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM macro_series_vintages_as_of(moment(as_of), moment(ingested_by))
        $$;
CREATE FUNCTION public.macro_series_vintages_as_of(as_of timestamp with time zone, ingested_by timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS SETOF public.macro_series_vintages
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT  series_id, observation_date, realtime_start, CASE WHEN as_of IS NULL THEN realtime_end END, value, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at FROM macro_series_vintages_spans(ingested_by)
            WHERE holds_at(available_at, available_until, as_of) 
        $$;
CREATE TABLE public.macro_series_vintages_history (
    series_id text NOT NULL COLLATE pg_catalog."C",
    observation_date date NOT NULL,
    realtime_start date NOT NULL,
    realtime_end date NOT NULL,
    value numeric,
    available_at timestamp with time zone NOT NULL,
    source text NOT NULL,
    run_id text NOT NULL,
    raw_path text NOT NULL,
    raw_sha256 text NOT NULL,
    ingested_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    available_until timestamp with time zone NOT NULL,
    superseded_at timestamp with time zone NOT NULL,
    superseded_by text NOT NULL
);
CREATE FUNCTION public.macro_series_vintages_spans(ingested_by timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS SETOF public.macro_series_vintages_history
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM (
                SELECT series_id, observation_date, realtime_start, realtime_end, value, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at, NULL::timestamptz, NULL::timestamptz, NULL::text FROM macro_series_vintages
                UNION ALL
                SELECT series_id, observation_date, realtime_start, realtime_end, value, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN available_until END, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN superseded_at END, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN superseded_by END FROM macro_series_vintages_history
            ) versions WHERE (ingested_by IS NULL OR ingested_at <= ingested_by)
        $$;
CREATE FUNCTION public.moment(spelling text) RETURNS timestamp with time zone
    LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
    AS $_$
        BEGIN
            IF spelling ~ '^\d{4}-\d\d-\d\d$' THEN
                RETURN end_of_day(spelling::date);
            ELSIF spelling ~ '^\d{4}-\d\d-\d\d[ T][0-9:.]+ ?([A-Za-z]|[-+]\d)' THEN
                RETURN spelling::timestamptz;
            END IF;
            RAISE invalid_datetime_format USING MESSAGE = quote_literal(spelling)
                || ' is neither a date such as 2026-01-31 nor a time with its zone';
        END $_$;
CREATE FUNCTION public.period_kind(first_day date, last_day date) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$
            SELECT CASE WHEN first_day IS NULL THEN 'instant'
                        WHEN last_day - first_day BETWEEN 77 AND 120 THEN 'quarter'
                        WHEN last_day - first_day BETWEEN 160 AND 290 THEN 'year_to_date'
                        WHEN last_day - first_day BETWEEN 350 AND 380 THEN 'year'
                        ELSE 'other' END
        $$;
CREATE FUNCTION public.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
        BEGIN
            RAISE integrity_constraint_violation USING MESSAGE = TG_OP || ' of ' || TG_TABLE_NAME
                || ' is refused: a published dataset version never changes';
        END $$;
CREATE FUNCTION public.refuse_late_entries() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'public'
    AS $$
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
CREATE TABLE public.sec_tickers (
    map text NOT NULL COLLATE pg_catalog."C",
    ticker text NOT NULL COLLATE pg_catalog."C",
    cik text NOT NULL COLLATE pg_catalog."C",
    company_name text NOT NULL,
    available_at timestamp with time zone NOT NULL,
    source text NOT NULL,
    run_id text NOT NULL,
    raw_path text NOT NULL,
    raw_sha256 text NOT NULL,
    ingested_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE FUNCTION public.sec_tickers_as_of(as_of date, ingested_by date DEFAULT NULL::date) RETURNS SETOF public.sec_tickers
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM sec_tickers_as_of(end_of_day(as_of), end_of_day(ingested_by))
        $$;
CREATE FUNCTION public.sec_tickers_as_of(as_of text DEFAULT NULL::text, ingested_by text DEFAULT NULL::text) RETURNS SETOF public.sec_tickers
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM sec_tickers_as_of(moment(as_of), moment(ingested_by))
        $$;
CREATE FUNCTION public.sec_tickers_as_of(as_of timestamp with time zone, ingested_by timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS SETOF public.sec_tickers
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT  map, ticker, cik, company_name, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at FROM sec_tickers_spans(ingested_by)
            WHERE holds_at(available_at, available_until, as_of) 
        $$;
CREATE TABLE public.sec_tickers_history (
    map text NOT NULL COLLATE pg_catalog."C",
    ticker text NOT NULL COLLATE pg_catalog."C",
    cik text NOT NULL COLLATE pg_catalog."C",
    company_name text NOT NULL,
    available_at timestamp with time zone NOT NULL,
    source text NOT NULL,
    run_id text NOT NULL,
    raw_path text NOT NULL,
    raw_sha256 text NOT NULL,
    ingested_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    available_until timestamp with time zone NOT NULL,
    superseded_at timestamp with time zone NOT NULL,
    superseded_by text NOT NULL
);
CREATE FUNCTION public.sec_tickers_spans(ingested_by timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS SETOF public.sec_tickers_history
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM (
                SELECT map, ticker, cik, company_name, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at, NULL::timestamptz, NULL::timestamptz, NULL::text FROM sec_tickers
                UNION ALL
                SELECT map, ticker, cik, company_name, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN available_until END, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN superseded_at END, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN superseded_by END FROM sec_tickers_history
            ) versions WHERE (ingested_by IS NULL OR ingested_at <= ingested_by)
        $$;
CREATE FUNCTION public.series_as_of(as_of date, ingested_by date DEFAULT NULL::date) RETURNS SETOF public.series_value
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM series_as_of(end_of_day(as_of), end_of_day(ingested_by))
        $$;
CREATE FUNCTION public.series_as_of(as_of text DEFAULT NULL::text, ingested_by text DEFAULT NULL::text) RETURNS SETOF public.series_value
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM series_as_of(moment(as_of), moment(ingested_by))
        $$;
CREATE FUNCTION public.series_as_of(as_of timestamp with time zone, ingested_by timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS SETOF public.series_value
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT DISTINCT ON (series_id, observation_date) series_id, observation_date, value, frequency, units, realtime_start, available_at, source, run_id, raw_path, raw_sha256, ingested_at FROM series_spans(ingested_by)
            WHERE holds_at(available_at, available_until, as_of) ORDER BY series_id, observation_date, available_at DESC
        $$;
CREATE FUNCTION public.series_spans(ingested_by timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS SETOF public.series_span
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT v.series_id, observation_date, value, frequency, units, realtime_start, v.available_at,
                v.source, v.run_id, v.raw_path, v.raw_sha256, v.ingested_at,
                least(available_until,
                    CASE WHEN realtime_end < '9999-12-31' THEN end_of_day(realtime_end + 1) END)
            FROM macro_series_vintages_spans(ingested_by) v
            LEFT JOIN macro_series_as_of(NULL, ingested_by) s USING (series_id)
            UNION ALL
            SELECT series_id, observation_date, value, frequency, units, NULL::date, available_at,
                v.source, v.run_id, v.raw_path, v.raw_sha256, v.ingested_at, available_until
            FROM macro_series_observations_spans(ingested_by) v
            WHERE NOT EXISTS (
                SELECT FROM macro_series_vintages_spans(ingested_by) vouching
                WHERE (vouching.series_id, vouching.observation_date) = (v.series_id, v.observation_date)
                    AND vouching.value IS NOT DISTINCT FROM v.value
                OFFSET 0  -- an index probe, whatever the statistics say
            )
        $$;
CREATE FUNCTION public.sharpened(nominal timestamp with time zone, day_ends_at timestamp with time zone, released_at timestamp with time zone) RETURNS timestamp with time zone
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$
            SELECT CASE WHEN released_at IS NULL OR nominal IS NULL THEN nominal
                        WHEN nominal <= day_ends_at THEN released_at
                        ELSE greatest(nominal, released_at) END
        $$;
CREATE TABLE public.short_sale_volume_daily (
    trade_date date NOT NULL,
    symbol text NOT NULL COLLATE pg_catalog."C",
    facility text NOT NULL COLLATE pg_catalog."C",
    short_volume numeric(20,6) NOT NULL,
    short_exempt_volume numeric(20,6),
    total_volume numeric(20,6) NOT NULL,
    short_volume_ratio double precision,
    market text,
    available_at timestamp with time zone NOT NULL,
    source text NOT NULL,
    run_id text NOT NULL,
    raw_path text NOT NULL,
    raw_sha256 text NOT NULL,
    ingested_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE FUNCTION public.short_sale_volume_daily_as_of(as_of date, ingested_by date DEFAULT NULL::date) RETURNS SETOF public.short_sale_volume_daily
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM short_sale_volume_daily_as_of(end_of_day(as_of), end_of_day(ingested_by))
        $$;
CREATE FUNCTION public.short_sale_volume_daily_as_of(as_of text DEFAULT NULL::text, ingested_by text DEFAULT NULL::text) RETURNS SETOF public.short_sale_volume_daily
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM short_sale_volume_daily_as_of(moment(as_of), moment(ingested_by))
        $$;
CREATE FUNCTION public.short_sale_volume_daily_as_of(as_of timestamp with time zone, ingested_by timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS SETOF public.short_sale_volume_daily
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT  trade_date, symbol, facility, short_volume, short_exempt_volume, total_volume, short_volume_ratio, market, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at FROM short_sale_volume_daily_spans(ingested_by)
            WHERE holds_at(available_at, available_until, as_of) 
        $$;
CREATE TABLE public.short_sale_volume_daily_history (
    trade_date date NOT NULL,
    symbol text NOT NULL COLLATE pg_catalog."C",
    facility text NOT NULL COLLATE pg_catalog."C",
    short_volume numeric(20,6) NOT NULL,
    short_exempt_volume numeric(20,6),
    total_volume numeric(20,6) NOT NULL,
    short_volume_ratio double precision,
    market text,
    available_at timestamp with time zone NOT NULL,
    source text NOT NULL,
    run_id text NOT NULL,
    raw_path text NOT NULL,
    raw_sha256 text NOT NULL,
    ingested_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    available_until timestamp with time zone NOT NULL,
    superseded_at timestamp with time zone NOT NULL,
    superseded_by text NOT NULL
);
CREATE FUNCTION public.short_sale_volume_daily_spans(ingested_by timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS SETOF public.short_sale_volume_daily_history
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM (
                SELECT trade_date, symbol, facility, short_volume, short_exempt_volume, total_volume, short_volume_ratio, market, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at, NULL::timestamptz, NULL::timestamptz, NULL::text FROM short_sale_volume_daily
                UNION ALL
                SELECT trade_date, symbol, facility, short_volume, short_exempt_volume, total_volume, short_volume_ratio, market, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN available_until END, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN superseded_at END, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN superseded_by END FROM short_sale_volume_daily_history
            ) versions WHERE (ingested_by IS NULL OR ingested_at <= ingested_by)
        $$;
CREATE TABLE public.xbrl_facts (
    cik text NOT NULL COLLATE pg_catalog."C",
    taxonomy text NOT NULL COLLATE pg_catalog."C",
    concept text NOT NULL COLLATE pg_catalog."C",
    unit text NOT NULL COLLATE pg_catalog."C",
    period_start date,
    period_end date NOT NULL,
    accession text NOT NULL COLLATE pg_catalog."C",
    value numeric NOT NULL,
    fy bigint,
    fp text,
    form text,
    filed date NOT NULL,
    frame text,
    available_at timestamp with time zone NOT NULL,
    source text NOT NULL,
    run_id text NOT NULL,
    raw_path text NOT NULL,
    raw_sha256 text NOT NULL,
    ingested_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE FUNCTION public.xbrl_facts_as_of(as_of date, ingested_by date DEFAULT NULL::date) RETURNS SETOF public.xbrl_facts
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM xbrl_facts_as_of(end_of_day(as_of), end_of_day(ingested_by))
        $$;
CREATE FUNCTION public.xbrl_facts_as_of(as_of text DEFAULT NULL::text, ingested_by text DEFAULT NULL::text) RETURNS SETOF public.xbrl_facts
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM xbrl_facts_as_of(moment(as_of), moment(ingested_by))
        $$;
CREATE FUNCTION public.xbrl_facts_as_of(as_of timestamp with time zone, ingested_by timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS SETOF public.xbrl_facts
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT  cik, taxonomy, concept, unit, period_start, period_end, accession, value, fy, fp, form, filed, CASE WHEN as_of IS NULL THEN frame END, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at FROM xbrl_facts_spans(ingested_by)
            WHERE holds_at(available_at, available_until, as_of) 
        $$;
CREATE TABLE public.xbrl_facts_history (
    cik text NOT NULL COLLATE pg_catalog."C",
    taxonomy text NOT NULL COLLATE pg_catalog."C",
    concept text NOT NULL COLLATE pg_catalog."C",
    unit text NOT NULL COLLATE pg_catalog."C",
    period_start date,
    period_end date NOT NULL,
    accession text NOT NULL COLLATE pg_catalog."C",
    value numeric NOT NULL,
    fy bigint,
    fp text,
    form text,
    filed date NOT NULL,
    frame text,
    available_at timestamp with time zone NOT NULL,
    source text NOT NULL,
    run_id text NOT NULL,
    raw_path text NOT NULL,
    raw_sha256 text NOT NULL,
    ingested_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    available_until timestamp with time zone NOT NULL,
    superseded_at timestamp with time zone NOT NULL,
    superseded_by text NOT NULL
);
CREATE FUNCTION public.xbrl_facts_spans(ingested_by timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS SETOF public.xbrl_facts_history
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
            SELECT * FROM (
                SELECT cik, taxonomy, concept, unit, period_start, period_end, accession, value, fy, fp, form, filed, frame, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at, NULL::timestamptz, NULL::timestamptz, NULL::text FROM xbrl_facts
                UNION ALL
                SELECT cik, taxonomy, concept, unit, period_start, period_end, accession, value, fy, fp, form, filed, frame, available_at, source, run_id, raw_path, raw_sha256, ingested_at, created_at, updated_at, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN available_until END, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN superseded_at END, CASE WHEN (ingested_by IS NULL OR superseded_at <= ingested_by) THEN superseded_by END FROM xbrl_facts_history
            ) versions WHERE (ingested_by IS NULL OR ingested_at <= ingested_by)
        $$;
CREATE TABLE dagster.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE dagster.asset_check_executions (
    id bigint NOT NULL,
    asset_key text,
    check_name text,
    partition text,
    run_id character varying(255),
    execution_status character varying(255),
    evaluation_event text,
    evaluation_event_timestamp timestamp without time zone,
    evaluation_event_storage_id bigint,
    materialization_event_storage_id bigint,
    create_timestamp timestamp without time zone DEFAULT CURRENT_TIMESTAMP
);
CREATE SEQUENCE dagster.asset_check_executions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE dagster.asset_check_executions_id_seq OWNED BY dagster.asset_check_executions.id;
CREATE TABLE dagster.asset_daemon_asset_evaluations (
    id bigint NOT NULL,
    evaluation_id bigint,
    asset_key text,
    asset_evaluation_body text,
    num_requested integer,
    num_skipped integer,
    num_discarded integer,
    create_timestamp timestamp without time zone DEFAULT CURRENT_TIMESTAMP
);
CREATE SEQUENCE dagster.asset_daemon_asset_evaluations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE dagster.asset_daemon_asset_evaluations_id_seq OWNED BY dagster.asset_daemon_asset_evaluations.id;
CREATE TABLE dagster.asset_event_tags (
    id bigint NOT NULL,
    event_id bigint,
    asset_key text NOT NULL,
    key text NOT NULL,
    value text,
    event_timestamp timestamp without time zone
);
CREATE SEQUENCE dagster.asset_event_tags_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE dagster.asset_event_tags_id_seq OWNED BY dagster.asset_event_tags.id;
CREATE TABLE dagster.asset_keys (
    id bigint NOT NULL,
    asset_key character varying(512),
    last_materialization text,
    last_run_id character varying(255),
    asset_details text,
    wipe_timestamp timestamp without time zone,
    last_materialization_timestamp timestamp without time zone,
    tags text,
    create_timestamp timestamp without time zone DEFAULT CURRENT_TIMESTAMP,
    cached_status_data text
);
CREATE SEQUENCE dagster.asset_keys_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE dagster.asset_keys_id_seq OWNED BY dagster.asset_keys.id;
CREATE TABLE dagster.backfill_tags (
    id bigint NOT NULL,
    backfill_id character varying(255),
    key text,
    value text
);
CREATE SEQUENCE dagster.backfill_tags_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE dagster.backfill_tags_id_seq OWNED BY dagster.backfill_tags.id;
CREATE TABLE dagster.bulk_actions (
    id bigint NOT NULL,
    key character varying(32) NOT NULL,
    status character varying(255) NOT NULL,
    "timestamp" timestamp without time zone NOT NULL,
    body text,
    action_type character varying(32),
    selector_id text,
    job_name text
);
CREATE SEQUENCE dagster.bulk_actions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE dagster.bulk_actions_id_seq OWNED BY dagster.bulk_actions.id;
CREATE TABLE dagster.concurrency_limits (
    id bigint NOT NULL,
    concurrency_key character varying(512) NOT NULL,
    "limit" integer NOT NULL,
    using_default_limit boolean DEFAULT false NOT NULL,
    update_timestamp timestamp without time zone DEFAULT CURRENT_TIMESTAMP,
    create_timestamp timestamp without time zone DEFAULT CURRENT_TIMESTAMP
);
CREATE SEQUENCE dagster.concurrency_limits_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE dagster.concurrency_limits_id_seq OWNED BY dagster.concurrency_limits.id;
CREATE TABLE dagster.concurrency_slots (
    id bigint NOT NULL,
    concurrency_key text NOT NULL,
    run_id text,
    step_key text,
    deleted boolean NOT NULL,
    create_timestamp timestamp without time zone DEFAULT CURRENT_TIMESTAMP
);
CREATE SEQUENCE dagster.concurrency_slots_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE dagster.concurrency_slots_id_seq OWNED BY dagster.concurrency_slots.id;
CREATE TABLE dagster.daemon_heartbeats (
    id bigint NOT NULL,
    daemon_type character varying(255) NOT NULL,
    daemon_id character varying(255),
    "timestamp" timestamp without time zone NOT NULL,
    body text
);
CREATE SEQUENCE dagster.daemon_heartbeats_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE dagster.daemon_heartbeats_id_seq OWNED BY dagster.daemon_heartbeats.id;
CREATE TABLE dagster.dynamic_partitions (
    id bigint NOT NULL,
    partitions_def_name text NOT NULL,
    partition text NOT NULL,
    create_timestamp timestamp without time zone DEFAULT CURRENT_TIMESTAMP
);
CREATE SEQUENCE dagster.dynamic_partitions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE dagster.dynamic_partitions_id_seq OWNED BY dagster.dynamic_partitions.id;
CREATE TABLE dagster.event_logs (
    id bigint NOT NULL,
    run_id character varying(255),
    event text NOT NULL,
    dagster_event_type text,
    "timestamp" timestamp without time zone,
    step_key text,
    asset_key text,
    partition text
);
CREATE SEQUENCE dagster.event_logs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE dagster.event_logs_id_seq OWNED BY dagster.event_logs.id;
CREATE TABLE dagster.instance_info (
    id bigint NOT NULL,
    run_storage_id text
);
CREATE SEQUENCE dagster.instance_info_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE dagster.instance_info_id_seq OWNED BY dagster.instance_info.id;
CREATE TABLE dagster.instigators (
    id bigint NOT NULL,
    selector_id character varying(255),
    repository_selector_id character varying(255),
    status character varying(63),
    instigator_type character varying(63),
    instigator_body text,
    create_timestamp timestamp without time zone DEFAULT CURRENT_TIMESTAMP,
    update_timestamp timestamp without time zone DEFAULT CURRENT_TIMESTAMP
);
CREATE SEQUENCE dagster.instigators_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE dagster.instigators_id_seq OWNED BY dagster.instigators.id;
CREATE TABLE dagster.job_ticks (
    id bigint NOT NULL,
    job_origin_id character varying(255),
    selector_id character varying(255),
    status character varying(63),
    type character varying(63),
    "timestamp" timestamp without time zone,
    tick_body text,
    create_timestamp timestamp without time zone DEFAULT CURRENT_TIMESTAMP,
    update_timestamp timestamp without time zone DEFAULT CURRENT_TIMESTAMP
);
CREATE SEQUENCE dagster.job_ticks_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE dagster.job_ticks_id_seq OWNED BY dagster.job_ticks.id;
CREATE TABLE dagster.jobs (
    id bigint NOT NULL,
    job_origin_id character varying(255),
    selector_id character varying(255),
    repository_origin_id character varying(255),
    status character varying(63),
    job_type character varying(63),
    job_body text,
    create_timestamp timestamp without time zone DEFAULT CURRENT_TIMESTAMP,
    update_timestamp timestamp without time zone DEFAULT CURRENT_TIMESTAMP
);
CREATE SEQUENCE dagster.jobs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE dagster.jobs_id_seq OWNED BY dagster.jobs.id;
CREATE TABLE dagster.kvs (
    id bigint NOT NULL,
    key text NOT NULL,
    value text
);
CREATE SEQUENCE dagster.kvs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE dagster.kvs_id_seq OWNED BY dagster.kvs.id;
CREATE TABLE dagster.pending_steps (
    id bigint NOT NULL,
    concurrency_key text NOT NULL,
    run_id text,
    step_key text,
    priority integer,
    assigned_timestamp timestamp without time zone,
    create_timestamp timestamp without time zone DEFAULT CURRENT_TIMESTAMP
);
CREATE SEQUENCE dagster.pending_steps_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE dagster.pending_steps_id_seq OWNED BY dagster.pending_steps.id;
CREATE TABLE dagster.run_tags (
    id bigint NOT NULL,
    run_id character varying(255),
    key text,
    value text
);
CREATE SEQUENCE dagster.run_tags_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE dagster.run_tags_id_seq OWNED BY dagster.run_tags.id;
CREATE TABLE dagster.runs (
    id bigint NOT NULL,
    run_id character varying(255),
    snapshot_id character varying(255),
    pipeline_name text,
    mode text,
    status character varying(63),
    run_body text,
    partition text,
    partition_set text,
    create_timestamp timestamp without time zone DEFAULT CURRENT_TIMESTAMP,
    update_timestamp timestamp without time zone DEFAULT CURRENT_TIMESTAMP,
    start_time double precision,
    end_time double precision,
    backfill_id character varying(255)
);
CREATE SEQUENCE dagster.runs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE dagster.runs_id_seq OWNED BY dagster.runs.id;
CREATE TABLE dagster.secondary_indexes (
    id bigint NOT NULL,
    name character varying(512),
    create_timestamp timestamp without time zone DEFAULT CURRENT_TIMESTAMP,
    migration_completed timestamp without time zone
);
CREATE SEQUENCE dagster.secondary_indexes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE dagster.secondary_indexes_id_seq OWNED BY dagster.secondary_indexes.id;
CREATE TABLE dagster.snapshots (
    id bigint NOT NULL,
    snapshot_id character varying(255) NOT NULL,
    snapshot_body bytea NOT NULL,
    snapshot_type character varying(63) NOT NULL
);
CREATE SEQUENCE dagster.snapshots_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE dagster.snapshots_id_seq OWNED BY dagster.snapshots.id;
CREATE TABLE public.dataset_artifacts (
    source text NOT NULL COLLATE pg_catalog."C",
    artifact_key text NOT NULL COLLATE pg_catalog."C",
    pack integer NOT NULL,
    text_offset bigint NOT NULL,
    page integer NOT NULL,
    "position" integer NOT NULL,
    text_sha256 text NOT NULL,
    text_bytes bigint NOT NULL,
    chunks_sha256 text NOT NULL,
    list_bytes bigint NOT NULL,
    chunks integer NOT NULL,
    chunk_bytes bigint NOT NULL,
    format text NOT NULL,
    charset text,
    title text
);
CREATE TABLE public.dataset_packs (
    pack integer NOT NULL,
    source text NOT NULL COLLATE pg_catalog."C",
    path text NOT NULL COLLATE pg_catalog."C",
    sha256 text NOT NULL,
    bytes bigint NOT NULL,
    recipe text NOT NULL,
    pages integer[] NOT NULL,
    documents integer NOT NULL,
    chunks bigint NOT NULL,
    logical_date date NOT NULL,
    run_id text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.dataset_packs ALTER COLUMN pack ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.dataset_packs_pack_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.dataset_recipes (
    recipe text NOT NULL,
    description json NOT NULL,
    run_id text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.dataset_versions (
    source text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    kind text NOT NULL,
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
    recipe text NOT NULL,
    content_sum bytea NOT NULL,
    access_sum bytea NOT NULL,
    logical_date date NOT NULL,
    run_id text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT dataset_versions_kind_check CHECK ((kind = ANY (ARRAY['raw'::text, 'normalized'::text, 'retrieval'::text])))
);
CREATE TABLE public.document_changes (
    source text NOT NULL COLLATE pg_catalog."C",
    page integer NOT NULL,
    "position" integer NOT NULL,
    document_id text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    operation text NOT NULL,
    revision text,
    observed_at timestamp with time zone,
    acl json,
    media_type text,
    metadata json,
    raw_sha256 text,
    raw_offset bigint,
    raw_bytes bigint,
    problem text,
    CONSTRAINT document_changes_operation_check CHECK ((operation = ANY (ARRAY['upsert'::text, 'delete'::text, 'acl_change'::text, 'note'::text])))
);
CREATE TABLE public.document_pages (
    source text NOT NULL COLLATE pg_catalog."C",
    page integer NOT NULL,
    raw_path text NOT NULL COLLATE pg_catalog."C",
    sha256 text NOT NULL,
    bytes bigint NOT NULL,
    records integer NOT NULL,
    logical_date date NOT NULL,
    ingested_at timestamp with time zone NOT NULL,
    run_id text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.document_sources (
    source text NOT NULL COLLATE pg_catalog."C",
    state text DEFAULT 'pending'::text NOT NULL,
    disable_requested boolean DEFAULT false NOT NULL,
    fence bigint DEFAULT 0 NOT NULL,
    lease_expires_at timestamp with time zone,
    connector text,
    cursor_revision text DEFAULT ''::text NOT NULL,
    cursor_state text DEFAULT ''::text NOT NULL,
    last_page integer DEFAULT 0 NOT NULL,
    published_page integer DEFAULT 0 NOT NULL,
    recipe text,
    error text,
    run_id text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT document_sources_check CHECK ((published_page <= last_page)),
    CONSTRAINT document_sources_check1 CHECK (((state = 'syncing'::text) = (lease_expires_at IS NOT NULL))),
    CONSTRAINT document_sources_state_check CHECK ((state = ANY (ARRAY['pending'::text, 'syncing'::text, 'ready'::text, 'failed'::text, 'disabled'::text])))
);
CREATE TABLE public.job_run_logs (
    number bigint NOT NULL,
    run_id text NOT NULL,
    level text NOT NULL,
    message text NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);
ALTER TABLE public.job_run_logs ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.job_run_logs_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.job_run_transitions (
    run_id text NOT NULL,
    status text NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);
CREATE TABLE public.job_runs (
    number integer NOT NULL,
    job_name text NOT NULL,
    source text NOT NULL,
    mode text NOT NULL,
    status text DEFAULT 'created'::text NOT NULL,
    dagster_run_id text,
    first_date date,
    last_date date,
    counts jsonb DEFAULT '{}'::jsonb NOT NULL,
    error text,
    finished_at timestamp with time zone,
    run_id text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT job_runs_mode_check CHECK ((mode = ANY (ARRAY['poll'::text, 'backfill'::text, 'import'::text]))),
    CONSTRAINT job_runs_status_check CHECK ((status = ANY (ARRAY['created'::text, 'running'::text, 'raw_saved'::text, 'staged'::text, 'structured_written'::text, 'validated'::text, 'completed'::text, 'failed_retriable'::text, 'failed_terminal'::text, 'quarantined'::text])))
);
ALTER TABLE public.job_runs ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.job_runs_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.parquet_manifest (
    path text NOT NULL COLLATE pg_catalog."C",
    table_name text NOT NULL,
    partition text[] NOT NULL COLLATE pg_catalog."C",
    sha256 text NOT NULL,
    bytes bigint NOT NULL,
    rows bigint NOT NULL,
    inputs text[] NOT NULL,
    run_id text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.plug_in_tables (
    name text NOT NULL,
    source text NOT NULL,
    shape jsonb NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.quarantine (
    quarantine_id text NOT NULL,
    source text NOT NULL,
    state text NOT NULL,
    origin text NOT NULL,
    object_key text COLLATE pg_catalog."C",
    path text NOT NULL,
    sha256 text NOT NULL,
    reason text NOT NULL,
    details json NOT NULL,
    run_id text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT quarantine_state_check CHECK ((state = ANY (ARRAY['open'::text, 'resolved'::text, 'leftover'::text])))
);
CREATE TABLE public.rara_schema_version (
    version_num character varying(32) NOT NULL
);
CREATE UNLOGGED TABLE public.rate_limits (
    source text NOT NULL,
    next_request_at timestamp with time zone NOT NULL
);
CREATE TABLE public.raw_objects (
    source text NOT NULL COLLATE pg_catalog."C",
    sequence bigint NOT NULL,
    object_key text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    raw_path text NOT NULL COLLATE pg_catalog."C",
    sha256 text NOT NULL,
    payload_bytes bigint NOT NULL,
    object_type text NOT NULL,
    logical_date date NOT NULL,
    fetched_at timestamp with time zone NOT NULL,
    sidecar json NOT NULL,
    state text DEFAULT 'saved'::text NOT NULL,
    parser_version integer DEFAULT 0 NOT NULL,
    revised_rows bigint DEFAULT 0 NOT NULL,
    run_id text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT raw_objects_state_check CHECK ((state = ANY (ARRAY['saved'::text, 'loaded'::text, 'quarantined'::text])))
);
CREATE TABLE public.source_checkpoints (
    source text NOT NULL,
    stream text NOT NULL COLLATE pg_catalog."C",
    entity text NOT NULL COLLATE pg_catalog."C",
    complete_dates datemultirange DEFAULT '{}'::datemultirange NOT NULL,
    cursor text,
    run_id text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.source_documents (
    source text NOT NULL COLLATE pg_catalog."C",
    document_id text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    revision text,
    acl json NOT NULL,
    fingerprint text NOT NULL,
    problem text,
    born_page integer NOT NULL,
    page integer NOT NULL,
    "position" integer NOT NULL,
    acl_page integer NOT NULL,
    acl_position integer NOT NULL,
    media_type text,
    raw_sha256 text NOT NULL,
    raw_offset bigint NOT NULL,
    raw_bytes bigint NOT NULL
);
CREATE TABLE public.staging_writes (
    number bigint NOT NULL,
    path text NOT NULL COLLATE pg_catalog."C",
    source text NOT NULL,
    logical_date date NOT NULL,
    table_name text NOT NULL,
    inputs bigint[] NOT NULL,
    parser_version integer NOT NULL,
    rows bigint NOT NULL,
    bytes bigint NOT NULL,
    modified_ns bigint NOT NULL,
    xxh3 text NOT NULL,
    run_id text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.staging_writes ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.staging_writes_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.table_partitions (
    table_name text NOT NULL,
    partition text[] NOT NULL COLLATE pg_catalog."C",
    source text NOT NULL,
    logical_date date NOT NULL,
    inputs bigint[] NOT NULL,
    rows bigint NOT NULL,
    run_id text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.trading_days (
    trading_date date NOT NULL,
    opens_at timestamp with time zone NOT NULL,
    closes_at timestamp with time zone NOT NULL,
    calendar_version text NOT NULL
);
ALTER TABLE ONLY dagster.asset_check_executions ALTER COLUMN id SET DEFAULT nextval('dagster.asset_check_executions_id_seq'::regclass);
ALTER TABLE ONLY dagster.asset_daemon_asset_evaluations ALTER COLUMN id SET DEFAULT nextval('dagster.asset_daemon_asset_evaluations_id_seq'::regclass);
ALTER TABLE ONLY dagster.asset_event_tags ALTER COLUMN id SET DEFAULT nextval('dagster.asset_event_tags_id_seq'::regclass);
ALTER TABLE ONLY dagster.asset_keys ALTER COLUMN id SET DEFAULT nextval('dagster.asset_keys_id_seq'::regclass);
ALTER TABLE ONLY dagster.backfill_tags ALTER COLUMN id SET DEFAULT nextval('dagster.backfill_tags_id_seq'::regclass);
ALTER TABLE ONLY dagster.bulk_actions ALTER COLUMN id SET DEFAULT nextval('dagster.bulk_actions_id_seq'::regclass);
ALTER TABLE ONLY dagster.concurrency_limits ALTER COLUMN id SET DEFAULT nextval('dagster.concurrency_limits_id_seq'::regclass);
ALTER TABLE ONLY dagster.concurrency_slots ALTER COLUMN id SET DEFAULT nextval('dagster.concurrency_slots_id_seq'::regclass);
ALTER TABLE ONLY dagster.daemon_heartbeats ALTER COLUMN id SET DEFAULT nextval('dagster.daemon_heartbeats_id_seq'::regclass);
ALTER TABLE ONLY dagster.dynamic_partitions ALTER COLUMN id SET DEFAULT nextval('dagster.dynamic_partitions_id_seq'::regclass);
ALTER TABLE ONLY dagster.event_logs ALTER COLUMN id SET DEFAULT nextval('dagster.event_logs_id_seq'::regclass);
ALTER TABLE ONLY dagster.instance_info ALTER COLUMN id SET DEFAULT nextval('dagster.instance_info_id_seq'::regclass);
ALTER TABLE ONLY dagster.instigators ALTER COLUMN id SET DEFAULT nextval('dagster.instigators_id_seq'::regclass);
ALTER TABLE ONLY dagster.job_ticks ALTER COLUMN id SET DEFAULT nextval('dagster.job_ticks_id_seq'::regclass);
ALTER TABLE ONLY dagster.jobs ALTER COLUMN id SET DEFAULT nextval('dagster.jobs_id_seq'::regclass);
ALTER TABLE ONLY dagster.kvs ALTER COLUMN id SET DEFAULT nextval('dagster.kvs_id_seq'::regclass);
ALTER TABLE ONLY dagster.pending_steps ALTER COLUMN id SET DEFAULT nextval('dagster.pending_steps_id_seq'::regclass);
ALTER TABLE ONLY dagster.run_tags ALTER COLUMN id SET DEFAULT nextval('dagster.run_tags_id_seq'::regclass);
ALTER TABLE ONLY dagster.runs ALTER COLUMN id SET DEFAULT nextval('dagster.runs_id_seq'::regclass);
ALTER TABLE ONLY dagster.secondary_indexes ALTER COLUMN id SET DEFAULT nextval('dagster.secondary_indexes_id_seq'::regclass);
ALTER TABLE ONLY dagster.snapshots ALTER COLUMN id SET DEFAULT nextval('dagster.snapshots_id_seq'::regclass);
INSERT INTO dagster.alembic_version VALUES ('29b539ebc72a');
INSERT INTO dagster.secondary_indexes VALUES (1, 'run_partitions', '2027-01-02 03:30:30.830194', '2027-01-02 03:30:30.829713');
INSERT INTO dagster.secondary_indexes VALUES (2, 'run_repo_label_tags', '2027-01-02 03:30:30.833343', '2027-01-02 03:30:30.833084');
INSERT INTO dagster.secondary_indexes VALUES (3, 'bulk_action_types', '2027-01-02 03:30:30.834922', '2027-01-02 03:30:30.834726');
INSERT INTO dagster.secondary_indexes VALUES (4, 'run_backfill_id', '2027-01-02 03:30:30.840196', '2027-01-02 03:30:30.839956');
INSERT INTO dagster.secondary_indexes VALUES (5, 'backfill_job_name_and_tags', '2027-01-02 03:30:30.84207', '2027-01-02 03:30:30.841857');
INSERT INTO dagster.secondary_indexes VALUES (6, 'backfill_end_timestamp', '2027-01-02 03:30:30.843429', '2027-01-02 03:30:30.84325');
INSERT INTO dagster.secondary_indexes VALUES (7, 'run_start_end_overwritten', '2027-01-02 03:30:30.853518', '2027-01-02 03:30:30.853254');
INSERT INTO dagster.secondary_indexes VALUES (8, 'asset_key_table', '2027-01-02 03:30:30.885752', '2027-01-02 03:30:30.88524');
INSERT INTO dagster.secondary_indexes VALUES (9, 'asset_key_index_columns', '2027-01-02 03:30:30.887284', '2027-01-02 03:30:30.887088');
INSERT INTO dagster.secondary_indexes VALUES (10, 'schedule_jobs_selector_id', '2027-01-02 03:30:30.91308', '2027-01-02 03:30:30.912634');
INSERT INTO dagster.secondary_indexes VALUES (11, 'schedule_ticks_selector_id', '2027-01-02 03:30:30.91736', '2027-01-02 03:30:30.917142');
INSERT INTO public.corporate_actions_history VALUES (2026, 'BRK.B', 'forward_split', '1', '2026-03-04', '2026-03-04', NULL, NULL, 1, 2, NULL, NULL, NULL, '2026-03-04 05:00:00+00', 'alpaca', '2027-01-02T03:30:27Z_alpaca_backfill_001', 'data/raw/alpaca/2027-01-02/corporate_actions/BRK.B_from_2025.v2.json', '939c34a256a7ac6cd6dabe043d2ae849bfbe77e7f8f1c146927125c646cc6a7c', '2027-01-02 03:30:27.825119+00', '2027-01-02 03:30:28.032318+00', '2027-01-02 03:30:28.032318+00', '2027-01-02 03:30:28.009813+00', '2027-01-02 03:30:28.009813+00', 'data/raw/alpaca/2027-01-02/corporate_actions/BRK.B_from_2025.v3.json');
INSERT INTO public.dataset_artifacts VALUES ('edgar', '80359a11673ca1f5d263b870195bf510', 1, 535, 1, 0, '238b3ecfd78db55566e009aa92453141fa068e32e1f62769fddf990a1ad5d160', 6, '5a2c5ab88c47311978ab22c99c24d07a90b51c9c5c40d6cb02b71d6410f3ccf1', 33, 1, 5, 'text', 'utf-8', NULL);
INSERT INTO public.dataset_artifacts VALUES ('edgar', '40376358cfdaeec77c7de3ed0dd5e82e', 1, 574, 1, 1, '2d2898d12368b6c698ffb7020724ce81d95ca28928437d0f67b619fb14b659e9', 12, '6521fdd8dab1409278013b53c83034588519329fc47ec015c3e8692341f35e11', 34, 1, 11, 'text', 'utf-8', NULL);
INSERT INTO public.dataset_artifacts VALUES ('edgar', '17ab79ca3bbfd99cad8371435bfba2e3', 2, 426, 2, 0, '0668ace10a4afce2d90506c821ab482cbbe8619b8603ead71ed2688c5d37f3b9', 12, 'a3c521a34473bcce8d2d3ff9edab14ad568163a2162925a95c1b475deedf81d8', 34, 1, 11, 'text', 'utf-8', NULL);
INSERT INTO public.dataset_artifacts VALUES ('handbook', '16c287f074f7daba5516d72080e50c7b', 3, 537, 1, 1, 'b561deede391053963f9f0da77101c7b8c7f7db501c5001323cc999b10086c59', 18, '64db652845ed56d0c8c5f7b4d57766b37dfb6fe02025961ead8850f10d645578', 41, 1, 17, 'markdown', 'utf-8', 'Leave');
INSERT INTO public.dataset_artifacts VALUES ('handbook', '0fe73d6ab3575990f7120c3998958a88', 3, 596, 1, 2, 'fecaefaab5793ab735e63556c8edc7762afa1c422a9247a52d09e633ce4ff6d7', 12, 'b8192df2402a7e830c27cb827ef111084bfafa05eeadbcf1a909ca9a68247ade', 34, 1, 11, 'text', 'utf-8', NULL);
INSERT INTO public.dataset_artifacts VALUES ('handbook', '4d0c8266502d914ccfba104ff21ecfd3', 4, 537, 2, 1, '5d4b09f16460a48c40e7e75758d15697651cb282a0cf79f89847cf4021ff8725', 18, '5bd8732f4ac5a3275c99202064f8581fba964579d55cc3f8cd01a2127cb1439c', 41, 1, 17, 'markdown', 'utf-8', 'Leave');
INSERT INTO public.dataset_artifacts VALUES ('handbook', '6e145e69d2c0ccb248679dd545389518', 4, 596, 2, 2, '00c4c7067995a2926581152b682c9629585e55dae8294c603558823931b98636', 40, 'a22578083ecb87a84f5bc8f6104956563ee4fa7a2936bd0df4dc1048a4a325ac', 34, 1, 39, 'csv', 'utf-8', NULL);
INSERT INTO public.dataset_entries VALUES ('edgar', 1, '1bc55bc437d1f2e9d860b1aa', 'sec_artifact:0009900001-26-000009:8_k', false, 1, 1, 0, '238b3ecfd78db55566e009aa92453141fa068e32e1f62769fddf990a1ad5d160', 6, '[["public"]]', 1, 0, '80359a11673ca1f5d263b870195bf510', false, '80359a11673ca1f5d263b870195bf510', 1, 0, '238b3ecfd78db55566e009aa92453141fa068e32e1f62769fddf990a1ad5d160', 6, '5a2c5ab88c47311978ab22c99c24d07a90b51c9c5c40d6cb02b71d6410f3ccf1', 1, 5);
INSERT INTO public.dataset_entries VALUES ('edgar', 1, 'cc1a6b249e999a4e0c5e39bf', 'sec_artifact:0009900001-26-000009:ex99_1', false, 1, 1, 1, '2d2898d12368b6c698ffb7020724ce81d95ca28928437d0f67b619fb14b659e9', 12, '[["public"]]', 1, 1, '40376358cfdaeec77c7de3ed0dd5e82e', false, '40376358cfdaeec77c7de3ed0dd5e82e', 1, 1, '2d2898d12368b6c698ffb7020724ce81d95ca28928437d0f67b619fb14b659e9', 12, '6521fdd8dab1409278013b53c83034588519329fc47ec015c3e8692341f35e11', 1, 11);
INSERT INTO public.dataset_entries VALUES ('edgar', 2, 'cc1a6b249e999a4e0c5e39bf', 'sec_artifact:0009900001-26-000009:ex99_1', false, 1, 2, 0, '0668ace10a4afce2d90506c821ab482cbbe8619b8603ead71ed2688c5d37f3b9', 12, '[["public"]]', 1, 1, '17ab79ca3bbfd99cad8371435bfba2e3', false, '17ab79ca3bbfd99cad8371435bfba2e3', 2, 0, '0668ace10a4afce2d90506c821ab482cbbe8619b8603ead71ed2688c5d37f3b9', 12, 'a3c521a34473bcce8d2d3ff9edab14ad568163a2162925a95c1b475deedf81d8', 1, 11);
INSERT INTO public.dataset_entries VALUES ('edgar', 3, 'cc1a6b249e999a4e0c5e39bf', 'sec_artifact:0009900001-26-000009:ex99_1', false, 1, 3, 0, '2d2898d12368b6c698ffb7020724ce81d95ca28928437d0f67b619fb14b659e9', 12, '[["public"]]', 1, 1, '40376358cfdaeec77c7de3ed0dd5e82e', false, '40376358cfdaeec77c7de3ed0dd5e82e', 3, 0, '2d2898d12368b6c698ffb7020724ce81d95ca28928437d0f67b619fb14b659e9', 12, '6521fdd8dab1409278013b53c83034588519329fc47ec015c3e8692341f35e11', 1, 11);
INSERT INTO public.dataset_entries VALUES ('handbook', 1, '07e1e845732d27e3cd2f7b79', 'broken.pdf', false, 1, 1, 0, '38178a20b470cfd18299fb1593dd4ba706f1a83321dac051d01086efd8b7a96f', 3, '[["group:everyone"]]', 1, 0, '67e7e77720da7f5c4138a6fa00072ff7', false, NULL, 0, 0, '', 0, '', 0, 0);
INSERT INTO public.dataset_entries VALUES ('handbook', 1, 'cc965f9fd191dc14b4a7c500', 'leave.md', false, 1, 1, 1, 'b561deede391053963f9f0da77101c7b8c7f7db501c5001323cc999b10086c59', 18, '[["group:everyone"]]', 1, 1, '16c287f074f7daba5516d72080e50c7b', false, '16c287f074f7daba5516d72080e50c7b', 1, 1, 'b561deede391053963f9f0da77101c7b8c7f7db501c5001323cc999b10086c59', 18, '64db652845ed56d0c8c5f7b4d57766b37dfb6fe02025961ead8850f10d645578', 1, 17);
INSERT INTO public.dataset_entries VALUES ('handbook', 1, 'b7d0a017f2240aba39675986', 'old.txt', false, 1, 1, 2, 'fecaefaab5793ab735e63556c8edc7762afa1c422a9247a52d09e633ce4ff6d7', 12, '[["group:everyone"]]', 1, 2, '0fe73d6ab3575990f7120c3998958a88', false, '0fe73d6ab3575990f7120c3998958a88', 1, 2, 'fecaefaab5793ab735e63556c8edc7762afa1c422a9247a52d09e633ce4ff6d7', 12, 'b8192df2402a7e830c27cb827ef111084bfafa05eeadbcf1a909ca9a68247ade', 1, 11);
INSERT INTO public.dataset_entries VALUES ('handbook', 2, 'b7d0a017f2240aba39675986', 'old.txt', true, 0, 2, 0, '', 0, '[]', 0, 0, '', false, NULL, 0, 0, '', 0, '', 0, 0);
INSERT INTO public.dataset_entries VALUES ('handbook', 2, 'cc965f9fd191dc14b4a7c500', 'leave.md', false, 1, 2, 1, '5d4b09f16460a48c40e7e75758d15697651cb282a0cf79f89847cf4021ff8725', 18, '[["group:everyone"]]', 1, 1, '4d0c8266502d914ccfba104ff21ecfd3', false, '4d0c8266502d914ccfba104ff21ecfd3', 2, 1, '5d4b09f16460a48c40e7e75758d15697651cb282a0cf79f89847cf4021ff8725', 18, '5bd8732f4ac5a3275c99202064f8581fba964579d55cc3f8cd01a2127cb1439c', 1, 17);
INSERT INTO public.dataset_entries VALUES ('handbook', 2, 'f8739c67f47003200280d600', 'pay.csv', false, 2, 2, 2, '2c72d6b07f2137f29b56035e27629b1e113ab97b983701954eaba5ee553d4564', 14, '[["group:everyone"]]', 2, 2, '6e145e69d2c0ccb248679dd545389518', false, '6e145e69d2c0ccb248679dd545389518', 2, 2, '00c4c7067995a2926581152b682c9629585e55dae8294c603558823931b98636', 40, 'a22578083ecb87a84f5bc8f6104956563ee4fa7a2936bd0df4dc1048a4a325ac', 1, 39);
INSERT INTO public.dataset_entries VALUES ('handbook', 3, 'f8739c67f47003200280d600', 'pay.csv', false, 2, 2, 2, '2c72d6b07f2137f29b56035e27629b1e113ab97b983701954eaba5ee553d4564', 14, '[["group:staff"]]', 3, 0, '6e145e69d2c0ccb248679dd545389518', false, '6e145e69d2c0ccb248679dd545389518', 2, 2, '00c4c7067995a2926581152b682c9629585e55dae8294c603558823931b98636', 40, 'a22578083ecb87a84f5bc8f6104956563ee4fa7a2936bd0df4dc1048a4a325ac', 1, 39);
INSERT INTO public.dataset_entries VALUES ('handbook', 3, '07e1e845732d27e3cd2f7b79', 'broken.pdf', false, 1, 1, 0, '38178a20b470cfd18299fb1593dd4ba706f1a83321dac051d01086efd8b7a96f', 3, '[["group:staff"]]', 3, 1, '67e7e77720da7f5c4138a6fa00072ff7', false, NULL, 0, 0, '', 0, '', 0, 0);
INSERT INTO public.dataset_entries VALUES ('handbook', 3, 'cc965f9fd191dc14b4a7c500', 'leave.md', false, 1, 2, 1, '5d4b09f16460a48c40e7e75758d15697651cb282a0cf79f89847cf4021ff8725', 18, '[["group:staff"]]', 3, 2, '4d0c8266502d914ccfba104ff21ecfd3', false, '4d0c8266502d914ccfba104ff21ecfd3', 2, 1, '5d4b09f16460a48c40e7e75758d15697651cb282a0cf79f89847cf4021ff8725', 18, '5bd8732f4ac5a3275c99202064f8581fba964579d55cc3f8cd01a2127cb1439c', 1, 17);
INSERT INTO public.dataset_packs OVERRIDING SYSTEM VALUE VALUES (1, 'edgar', 'data/datasets/edgar/e5977a1e319b0436495403f54c8cea53e368e9df842c7bb12563d7f063d42aa1.pack', 'e5977a1e319b0436495403f54c8cea53e368e9df842c7bb12563d7f063d42aa1', 620, '6cc05ad932789d81', '{1}', 2, 2, '2027-01-02', '2027-01-02T03:30:28Z_edgar_poll_001', '2027-01-02 03:30:29.038209+00', '2027-01-02 03:30:29.038209+00');
INSERT INTO public.dataset_packs OVERRIDING SYSTEM VALUE VALUES (2, 'edgar', 'data/datasets/edgar/0b19eeb2e68c898fc3fc7b5d79fa7f9c3e26ec387f456a8f14edb218a43544fa.pack', '0b19eeb2e68c898fc3fc7b5d79fa7f9c3e26ec387f456a8f14edb218a43544fa', 472, '6cc05ad932789d81', '{2}', 1, 1, '2027-01-02', '2027-01-02T03:30:29Z_edgar_poll_001', '2027-01-02 03:30:29.343981+00', '2027-01-02 03:30:29.343981+00');
INSERT INTO public.dataset_packs OVERRIDING SYSTEM VALUE VALUES (3, 'handbook', 'data/datasets/handbook/27bb4926308e5caa40f4d8eaf8dfe636330549233551361a22b59554cf8f7d6b.pack', '27bb4926308e5caa40f4d8eaf8dfe636330549233551361a22b59554cf8f7d6b', 642, '5dc1b566007125b2', '{1}', 2, 2, '2027-01-02', '2027-01-02T03:30:30Z_handbook_poll_001', '2027-01-02 03:30:30.284113+00', '2027-01-02 03:30:30.284113+00');
INSERT INTO public.dataset_packs OVERRIDING SYSTEM VALUE VALUES (4, 'handbook', 'data/datasets/handbook/f02b2f63cafe8247da314cca04754417a4556ffb8e8ce88a2a4302cfff59f831.pack', 'f02b2f63cafe8247da314cca04754417a4556ffb8e8ce88a2a4302cfff59f831', 670, '5dc1b566007125b2', '{2}', 2, 2, '2027-01-02', '2027-01-02T03:30:30Z_handbook_poll_002', '2027-01-02 03:30:30.433454+00', '2027-01-02 03:30:30.433454+00');
INSERT INTO public.dataset_recipes VALUES ('6cc05ad932789d81', '{"charset":null,"chunk_overlap":0,"chunk_size":2000,"chunk_unit":"characters","chunker_version":"1","filing":true,"libraries":{"chardet":"7.8.0","office-oxide":"0.1.15","pypdfium2":"5.16.1","selectolax":"1.0.2","semantic-text-splitter":"0.33.1","unicode":"14.0.0"},"normalizer_version":"1"}', '2027-01-02T03:30:28Z_edgar_poll_001', '2027-01-02 03:30:28.942694+00', '2027-01-02 03:30:28.942694+00');
INSERT INTO public.dataset_recipes VALUES ('5dc1b566007125b2', '{"charset":null,"chunk_overlap":0,"chunk_size":2000,"chunk_unit":"characters","chunker_version":"1","filing":false,"libraries":{"chardet":"7.8.0","office-oxide":"0.1.15","pypdfium2":"5.16.1","selectolax":"1.0.2","semantic-text-splitter":"0.33.1","unicode":"14.0.0"},"normalizer_version":"1"}', '2027-01-02T03:30:30Z_handbook_poll_001', '2027-01-02 03:30:30.152299+00', '2027-01-02 03:30:30.152299+00');
INSERT INTO public.dataset_versions VALUES ('edgar', 1, 'raw', '3b2f7b911f8671adeeb7bc0e377a73e8ab6703f54a9fddcde05efde6f9d0c712', '3542e3ed96688d6b7052daf0ed694bf047f51fb6d33ac0a822df3d4c98e70572', 2, 2, 18, 2, 0, 0, 0, 0, 0, 1, '6cc05ad932789d81', '\x66ba2dca5c51646bd221acdd4da4cb2a08cefc6e3d48e1fa2fb9be221a187428334feaf579827841b2c1e66674199d1f3f23d030f859e2fb3488ffa26d2bec4cefe47427c6852afb8f673236c9b75d310a4aabc7c2438ac4d48f7ec2a21eb9f353d68fd6a263b04586d9fe03c156609a7992a3d468432b83ac372a8c328d2795311030e6de805c17a52757ff9fef0a6c8584ab1ecc7590ebfd15c932d55e8117274516175fef0e1c4c04e11de5538d4466a2e61e01425fec169ed3cc311ba799c177f3d9b8a648074bba871ca960fdfa31a0257c3b395be092b8a1abfcd10d955e85e79436f8940adb8cda898a292012386ab08023f071344fb882b8ed369301', '\x2fba479589b220878a1807d2dcb331b05a9a6d3e0e038427362872b2a094ff517821249f9808ce07abe6860eaeac18fb390b6503ee26cc60b812a608da9ce374fc8a3bb4746cdb47b6128ac6d7d847b0e8f9a6156cd16f7e490edc26c88728396ea6457a3b4aa6e730c13b3b23cbb1e8e2c9bd50bbd6574e9b9ac3e07e30e4625d6edd3db77bc1cdfb5ef27b1430ad64e6d6b69d969b560c9bb7c1563215f5cbcd12ce5398a1830d731c5d92a54f422f03271679753a1fc589bf02d43322312bcb4d7fdaebf113fa71c57bc030ed47633963a397cd48d18b727584d34b7d16f184815bc07b6366b075eb940b9d8882cf1c898ac3d1678b98ae5a592ff69e0e71', '2027-01-02', '2027-01-02T03:30:28Z_edgar_poll_001', '2027-01-02 03:30:29.04335+00', '2027-01-02 03:30:29.04335+00');
INSERT INTO public.dataset_versions VALUES ('edgar', 1, 'normalized', '0f648260e64a1a29aa60e983147497f11007d245193f02d8a1cd8cace6a6a2b8', '6ee7ce8db9b03af16a547857cfec1197af77a0a513fed0333b76e899345750c7', 2, 2, 18, 2, 0, 0, 0, 0, 0, 1, '6cc05ad932789d81', '\x66ba2dca5c51646bd221acdd4da4cb2a08cefc6e3d48e1fa2fb9be221a187428334feaf579827841b2c1e66674199d1f3f23d030f859e2fb3488ffa26d2bec4cefe47427c6852afb8f673236c9b75d310a4aabc7c2438ac4d48f7ec2a21eb9f353d68fd6a263b04586d9fe03c156609a7992a3d468432b83ac372a8c328d2795311030e6de805c17a52757ff9fef0a6c8584ab1ecc7590ebfd15c932d55e8117274516175fef0e1c4c04e11de5538d4466a2e61e01425fec169ed3cc311ba799c177f3d9b8a648074bba871ca960fdfa31a0257c3b395be092b8a1abfcd10d955e85e79436f8940adb8cda898a292012386ab08023f071344fb882b8ed369301', '\x2fba479589b220878a1807d2dcb331b05a9a6d3e0e038427362872b2a094ff517821249f9808ce07abe6860eaeac18fb390b6503ee26cc60b812a608da9ce374fc8a3bb4746cdb47b6128ac6d7d847b0e8f9a6156cd16f7e490edc26c88728396ea6457a3b4aa6e730c13b3b23cbb1e8e2c9bd50bbd6574e9b9ac3e07e30e4625d6edd3db77bc1cdfb5ef27b1430ad64e6d6b69d969b560c9bb7c1563215f5cbcd12ce5398a1830d731c5d92a54f422f03271679753a1fc589bf02d43322312bcb4d7fdaebf113fa71c57bc030ed47633963a397cd48d18b727584d34b7d16f184815bc07b6366b075eb940b9d8882cf1c898ac3d1678b98ae5a592ff69e0e71', '2027-01-02', '2027-01-02T03:30:28Z_edgar_poll_001', '2027-01-02 03:30:29.04335+00', '2027-01-02 03:30:29.04335+00');
INSERT INTO public.dataset_versions VALUES ('edgar', 1, 'retrieval', '8915acde7c95ae1c1401395b3b5baae6b39e1cef41c0b007e9c67f15ad9ceda2', '1f5d1b3040d8a0c4a9a05db526c7241b79439bf7cce8884a1adfcf3ecfa92d23', 2, 2, 16, 2, 0, 0, 0, 0, 0, 1, '6cc05ad932789d81', '\x0e085210f36b1f7b744d9304c9cad992b0cec5c8d49ca68c1cb510c7d1f65162e6aa9d5068160f4661d7ff6b78429b86911f2ee060a6fb0fdd9209798ec89dab433f922a7e19eb190db144c7129b2362d113bbe245c17d75d757aa43fc21cda46638d38187ae18f8a88eadd4ba16b39777445522c3a27983164d50a88fdb33acaff2e2d2ab84c0db5747a2e8e9f70ff00a8755491c19f5dfe99abe6a1379cf8af325af9621cbf404ccbd59493ba71aff0fa34efa02b2a23c19d6b58e8524739330ae4e6859137993393a9fa115d70a5fb3f36186fa10222013dc32382209fc408b94d151d6f87b3d348b730da8b010284ebb5dcff57feac63c59973f8b201061', '\x2fba479589b220878a1807d2dcb331b05a9a6d3e0e038427362872b2a094ff517821249f9808ce07abe6860eaeac18fb390b6503ee26cc60b812a608da9ce374fc8a3bb4746cdb47b6128ac6d7d847b0e8f9a6156cd16f7e490edc26c88728396ea6457a3b4aa6e730c13b3b23cbb1e8e2c9bd50bbd6574e9b9ac3e07e30e4625d6edd3db77bc1cdfb5ef27b1430ad64e6d6b69d969b560c9bb7c1563215f5cbcd12ce5398a1830d731c5d92a54f422f03271679753a1fc589bf02d43322312bcb4d7fdaebf113fa71c57bc030ed47633963a397cd48d18b727584d34b7d16f184815bc07b6366b075eb940b9d8882cf1c898ac3d1678b98ae5a592ff69e0e71', '2027-01-02', '2027-01-02T03:30:28Z_edgar_poll_001', '2027-01-02 03:30:29.04335+00', '2027-01-02 03:30:29.04335+00');
INSERT INTO public.dataset_versions VALUES ('edgar', 2, 'raw', '01df7ee447e36972482306e9cd663a3af64804a6f7062c799252fade0829dbb2', '77bfc6b7923603c0673da076f7089d12f2df849facb5e2ef266f4731b35aec42', 2, 2, 18, 0, 1, 0, 0, 0, 0, 2, '6cc05ad932789d81', '\xfd9590789d9795842c0f3a5155e4100a3bf861411c6abebe377231ba365223ee4620dc440e4735d64d59dd16f60d8650fdf88b67edfdde96b782d6c72f5bfc9de34aa6717632061d94411cfc071a8cbbc4b8117472564f451aedd032690eb9e9f6f96882373606fb5e700d45406b0af4c6695679e31f44b3fbc02c5101c0fa28b6e699828653fdaabcf0b7419b4d74b58af5795b34c60c4ff6d328cf6c723b3780be69fc1d4c877be5639db07e45a4cfc9ae01edef99398f0c7ee85baa0cf63311be4434d0046aac4c92c404fc54b78ef784ca37e51710ae7b808a61c4e97b91809a9bd2de1b8909abffbe1a2e1a6f8c96ae5c921e7af66fc71c1e9e8d963e1d', '\x2fba479589b220878a1807d2dcb331b05a9a6d3e0e038427362872b2a094ff517821249f9808ce07abe6860eaeac18fb390b6503ee26cc60b812a608da9ce374fc8a3bb4746cdb47b6128ac6d7d847b0e8f9a6156cd16f7e490edc26c88728396ea6457a3b4aa6e730c13b3b23cbb1e8e2c9bd50bbd6574e9b9ac3e07e30e4625d6edd3db77bc1cdfb5ef27b1430ad64e6d6b69d969b560c9bb7c1563215f5cbcd12ce5398a1830d731c5d92a54f422f03271679753a1fc589bf02d43322312bcb4d7fdaebf113fa71c57bc030ed47633963a397cd48d18b727584d34b7d16f184815bc07b6366b075eb940b9d8882cf1c898ac3d1678b98ae5a592ff69e0e71', '2027-01-02', '2027-01-02T03:30:29Z_edgar_poll_001', '2027-01-02 03:30:29.348132+00', '2027-01-02 03:30:29.348132+00');
INSERT INTO public.dataset_versions VALUES ('edgar', 2, 'normalized', '51e252bce5014cdf8741e45906e952997efdc283a012bee0a4b9a20fb6a10320', 'bbebe05f032c706c519d4e08b708b9a423fbcc93c1835250c7c8ecb40cc0e315', 2, 2, 18, 0, 1, 0, 0, 0, 0, 2, '6cc05ad932789d81', '\xfd9590789d9795842c0f3a5155e4100a3bf861411c6abebe377231ba365223ee4620dc440e4735d64d59dd16f60d8650fdf88b67edfdde96b782d6c72f5bfc9de34aa6717632061d94411cfc071a8cbbc4b8117472564f451aedd032690eb9e9f6f96882373606fb5e700d45406b0af4c6695679e31f44b3fbc02c5101c0fa28b6e699828653fdaabcf0b7419b4d74b58af5795b34c60c4ff6d328cf6c723b3780be69fc1d4c877be5639db07e45a4cfc9ae01edef99398f0c7ee85baa0cf63311be4434d0046aac4c92c404fc54b78ef784ca37e51710ae7b808a61c4e97b91809a9bd2de1b8909abffbe1a2e1a6f8c96ae5c921e7af66fc71c1e9e8d963e1d', '\x2fba479589b220878a1807d2dcb331b05a9a6d3e0e038427362872b2a094ff517821249f9808ce07abe6860eaeac18fb390b6503ee26cc60b812a608da9ce374fc8a3bb4746cdb47b6128ac6d7d847b0e8f9a6156cd16f7e490edc26c88728396ea6457a3b4aa6e730c13b3b23cbb1e8e2c9bd50bbd6574e9b9ac3e07e30e4625d6edd3db77bc1cdfb5ef27b1430ad64e6d6b69d969b560c9bb7c1563215f5cbcd12ce5398a1830d731c5d92a54f422f03271679753a1fc589bf02d43322312bcb4d7fdaebf113fa71c57bc030ed47633963a397cd48d18b727584d34b7d16f184815bc07b6366b075eb940b9d8882cf1c898ac3d1678b98ae5a592ff69e0e71', '2027-01-02', '2027-01-02T03:30:29Z_edgar_poll_001', '2027-01-02 03:30:29.348132+00', '2027-01-02 03:30:29.348132+00');
INSERT INTO public.dataset_versions VALUES ('edgar', 2, 'retrieval', 'fc153208767103ae2e07bc0060b62545b8c4b423509013a5346d04b2a1a6c7ac', '9512866f74387a96819d8c1a1e59e2d8ad547caeda6400868baae15fa201659d', 2, 2, 16, 0, 1, 0, 0, 0, 0, 2, '6cc05ad932789d81', '\x828e1bbf1e5d7db90d8a926abf9b580bdf003e55c622f69d7d2818ee21e4a91b873ac75dcb6e53c46ecd92c64e59ed56be85f0f9034462aae5019a2246d9bdfc96cb6882af58c3da5cabb8b458ce1306a3b13bfba5d7cd88cbbcf95c0909ef0f450e581eb03ec727deac6207b1e7fc18107c40a2afc8efd1b4b9e92d4d0593495f9f6ee00202c956151b1522b0d4fe59271c5e7936bbbcf92a1c2a6c89c51f196c44f94b3bab62ea5b7f6b9c5af2aa7b87e67ac807c4d200b33af76009e0a7037b4c914115365f3ab93016a93c1e234f41ea041f350bced2765dceea0e5b67f9fc5fdab0985fc0780fbeadd6ecdb59b6e39b5c4923dcb70e73005b3e99d11897', '\x2fba479589b220878a1807d2dcb331b05a9a6d3e0e038427362872b2a094ff517821249f9808ce07abe6860eaeac18fb390b6503ee26cc60b812a608da9ce374fc8a3bb4746cdb47b6128ac6d7d847b0e8f9a6156cd16f7e490edc26c88728396ea6457a3b4aa6e730c13b3b23cbb1e8e2c9bd50bbd6574e9b9ac3e07e30e4625d6edd3db77bc1cdfb5ef27b1430ad64e6d6b69d969b560c9bb7c1563215f5cbcd12ce5398a1830d731c5d92a54f422f03271679753a1fc589bf02d43322312bcb4d7fdaebf113fa71c57bc030ed47633963a397cd48d18b727584d34b7d16f184815bc07b6366b075eb940b9d8882cf1c898ac3d1678b98ae5a592ff69e0e71', '2027-01-02', '2027-01-02T03:30:29Z_edgar_poll_001', '2027-01-02 03:30:29.348132+00', '2027-01-02 03:30:29.348132+00');
INSERT INTO public.dataset_versions VALUES ('edgar', 3, 'raw', '3b2f7b911f8671adeeb7bc0e377a73e8ab6703f54a9fddcde05efde6f9d0c712', '3542e3ed96688d6b7052daf0ed694bf047f51fb6d33ac0a822df3d4c98e70572', 2, 2, 18, 0, 1, 0, 0, 0, 0, 3, '6cc05ad932789d81', '\x66ba2dca5c51646bd221acdd4da4cb2a08cefc6e3d48e1fa2fb9be221a187428334feaf579827841b2c1e66674199d1f3f23d030f859e2fb3488ffa26d2bec4cefe47427c6852afb8f673236c9b75d310a4aabc7c2438ac4d48f7ec2a21eb9f353d68fd6a263b04586d9fe03c156609a7992a3d468432b83ac372a8c328d2795311030e6de805c17a52757ff9fef0a6c8584ab1ecc7590ebfd15c932d55e8117274516175fef0e1c4c04e11de5538d4466a2e61e01425fec169ed3cc311ba799c177f3d9b8a648074bba871ca960fdfa31a0257c3b395be092b8a1abfcd10d955e85e79436f8940adb8cda898a292012386ab08023f071344fb882b8ed369301', '\x2fba479589b220878a1807d2dcb331b05a9a6d3e0e038427362872b2a094ff517821249f9808ce07abe6860eaeac18fb390b6503ee26cc60b812a608da9ce374fc8a3bb4746cdb47b6128ac6d7d847b0e8f9a6156cd16f7e490edc26c88728396ea6457a3b4aa6e730c13b3b23cbb1e8e2c9bd50bbd6574e9b9ac3e07e30e4625d6edd3db77bc1cdfb5ef27b1430ad64e6d6b69d969b560c9bb7c1563215f5cbcd12ce5398a1830d731c5d92a54f422f03271679753a1fc589bf02d43322312bcb4d7fdaebf113fa71c57bc030ed47633963a397cd48d18b727584d34b7d16f184815bc07b6366b075eb940b9d8882cf1c898ac3d1678b98ae5a592ff69e0e71', '2027-01-02', '2027-01-02T03:30:29Z_edgar_poll_002', '2027-01-02 03:30:29.59345+00', '2027-01-02 03:30:29.59345+00');
INSERT INTO public.dataset_versions VALUES ('edgar', 3, 'normalized', '0f648260e64a1a29aa60e983147497f11007d245193f02d8a1cd8cace6a6a2b8', '6ee7ce8db9b03af16a547857cfec1197af77a0a513fed0333b76e899345750c7', 2, 2, 18, 0, 1, 0, 0, 0, 0, 3, '6cc05ad932789d81', '\x66ba2dca5c51646bd221acdd4da4cb2a08cefc6e3d48e1fa2fb9be221a187428334feaf579827841b2c1e66674199d1f3f23d030f859e2fb3488ffa26d2bec4cefe47427c6852afb8f673236c9b75d310a4aabc7c2438ac4d48f7ec2a21eb9f353d68fd6a263b04586d9fe03c156609a7992a3d468432b83ac372a8c328d2795311030e6de805c17a52757ff9fef0a6c8584ab1ecc7590ebfd15c932d55e8117274516175fef0e1c4c04e11de5538d4466a2e61e01425fec169ed3cc311ba799c177f3d9b8a648074bba871ca960fdfa31a0257c3b395be092b8a1abfcd10d955e85e79436f8940adb8cda898a292012386ab08023f071344fb882b8ed369301', '\x2fba479589b220878a1807d2dcb331b05a9a6d3e0e038427362872b2a094ff517821249f9808ce07abe6860eaeac18fb390b6503ee26cc60b812a608da9ce374fc8a3bb4746cdb47b6128ac6d7d847b0e8f9a6156cd16f7e490edc26c88728396ea6457a3b4aa6e730c13b3b23cbb1e8e2c9bd50bbd6574e9b9ac3e07e30e4625d6edd3db77bc1cdfb5ef27b1430ad64e6d6b69d969b560c9bb7c1563215f5cbcd12ce5398a1830d731c5d92a54f422f03271679753a1fc589bf02d43322312bcb4d7fdaebf113fa71c57bc030ed47633963a397cd48d18b727584d34b7d16f184815bc07b6366b075eb940b9d8882cf1c898ac3d1678b98ae5a592ff69e0e71', '2027-01-02', '2027-01-02T03:30:29Z_edgar_poll_002', '2027-01-02 03:30:29.59345+00', '2027-01-02 03:30:29.59345+00');
INSERT INTO public.dataset_versions VALUES ('edgar', 3, 'retrieval', '8915acde7c95ae1c1401395b3b5baae6b39e1cef41c0b007e9c67f15ad9ceda2', '1f5d1b3040d8a0c4a9a05db526c7241b79439bf7cce8884a1adfcf3ecfa92d23', 2, 2, 16, 0, 1, 0, 0, 0, 0, 3, '6cc05ad932789d81', '\x0e085210f36b1f7b744d9304c9cad992b0cec5c8d49ca68c1cb510c7d1f65162e6aa9d5068160f4661d7ff6b78429b86911f2ee060a6fb0fdd9209798ec89dab433f922a7e19eb190db144c7129b2362d113bbe245c17d75d757aa43fc21cda46638d38187ae18f8a88eadd4ba16b39777445522c3a27983164d50a88fdb33acaff2e2d2ab84c0db5747a2e8e9f70ff00a8755491c19f5dfe99abe6a1379cf8af325af9621cbf404ccbd59493ba71aff0fa34efa02b2a23c19d6b58e8524739330ae4e6859137993393a9fa115d70a5fb3f36186fa10222013dc32382209fc408b94d151d6f87b3d348b730da8b010284ebb5dcff57feac63c59973f8b201061', '\x2fba479589b220878a1807d2dcb331b05a9a6d3e0e038427362872b2a094ff517821249f9808ce07abe6860eaeac18fb390b6503ee26cc60b812a608da9ce374fc8a3bb4746cdb47b6128ac6d7d847b0e8f9a6156cd16f7e490edc26c88728396ea6457a3b4aa6e730c13b3b23cbb1e8e2c9bd50bbd6574e9b9ac3e07e30e4625d6edd3db77bc1cdfb5ef27b1430ad64e6d6b69d969b560c9bb7c1563215f5cbcd12ce5398a1830d731c5d92a54f422f03271679753a1fc589bf02d43322312bcb4d7fdaebf113fa71c57bc030ed47633963a397cd48d18b727584d34b7d16f184815bc07b6366b075eb940b9d8882cf1c898ac3d1678b98ae5a592ff69e0e71', '2027-01-02', '2027-01-02T03:30:29Z_edgar_poll_002', '2027-01-02 03:30:29.59345+00', '2027-01-02 03:30:29.59345+00');
INSERT INTO public.dataset_versions VALUES ('handbook', 1, 'raw', '6a7a528dc7b41b4d7f8595678acac4de72218b8be34bb06e66816ca270b3cde6', '9f9de3564e5e0cc4e23f8e36f2468262096bdfdf7a28c7395e1dd706aa85b83f', 3, 2, 33, 3, 0, 0, 0, 0, 1, 1, '5dc1b566007125b2', '\xee9129962eef143d5ec6691d52b9f261c18c2cb3038ce6bc9cb013d043669060e2e41547fea41850e13601b507381d312bfda69b13ebf5665179278efa153237aece7cecb2c172b7a074f3ac79c64b23b90aef2ccd41c82d89f501d4090c7f0e2581cf82f51c9462481fd1871b99c922a110da32b4b79dedd2506990a1e6618db007a8719f62346417e07cb4caf13e2a834830e2242d106cf472de8801ee60618c3dcd8d383f7c65e1ed70968c0d7be27bf7f5f04cdb81ead386b038d2c6f549932d72d7ba982a01d88e4cc14ea7cb6e8a82a667af464a1d9b5ea9021713fbba50ec91112fa6369f1b0f7bd820f94c574da3e09aaaf126102cb7f2792c1c4a45', '\x083d829287b56dc29ea8bfe7de2072a2abc7e5fcd0d4d97d5041fe559093fef3eb08698debf9ecff54399efaeecf955864e67b47be58949732a7d950c0c0af6862db57599039ee793a09da025523c8cef561d05c0d46de67e6a2c25c8737253867a8d6b44a53464e4d73c6f9521bd88d92daa2be0c0d1883ca3c64355fd6e7c3721fb8691e187b84f6160f4d05f97f924b5d69d3b34fe0cbf0d03129de9ccbd9c1a9df3d1d554a826e5972fa2255cff63fcf8438c4a023f9fbff554415424f31877280dbe034cab6731f803a4831ff3839143ec44d050ea0b75dc52838940b7a7da8f8ab01beea54ac875a7d653fd1f4fdbfc77399f793217b707d98e96fa55e', '2027-01-02', '2027-01-02T03:30:30Z_handbook_poll_001', '2027-01-02 03:30:30.292025+00', '2027-01-02 03:30:30.292025+00');
INSERT INTO public.dataset_versions VALUES ('handbook', 1, 'normalized', '33b090da50822e2c9bfd575a784acccadfecfeb96742d27df78b0cea9341c77e', 'fb573bcc60cb6ecae7456f254874fa4f820ac54f8fc1587e2a7d2a73b0de4eb3', 2, 2, 30, 2, 0, 0, 0, 0, 1, 1, '5dc1b566007125b2', '\x2fa07096b18ebc068d402d6a1e76494a5c804289077d112d9a8800460336048d9505c08a5b10b45ad6e32590814796221fe7c8be33ba803e3f62a71ba42f2e9724cab553554f87799dac1efdf3867cb5d00e0ca53b9be29f74d12aa52a6695cf260b944150b66fd7abee2d8333c4affcafe3de92b057872c1af0475ddbf06a53fa0ad8e6a76fbaa716027025aa98607be5163bef35b49f2228c78e777ec935d60d168521a00c1ec3df62486fb484d4c415d806b27c57aca6360ecb69a75523b9e0e95c7bd04e3a27238b4eda64fa4a9df12d1394be709c38c93c7541fd1bb5899550fcc7299b18e06a0713e2df93f810386973c87b0d76a90096799f1d26f105', '\x083d829287b56dc29ea8bfe7de2072a2abc7e5fcd0d4d97d5041fe559093fef3eb08698debf9ecff54399efaeecf955864e67b47be58949732a7d950c0c0af6862db57599039ee793a09da025523c8cef561d05c0d46de67e6a2c25c8737253867a8d6b44a53464e4d73c6f9521bd88d92daa2be0c0d1883ca3c64355fd6e7c3721fb8691e187b84f6160f4d05f97f924b5d69d3b34fe0cbf0d03129de9ccbd9c1a9df3d1d554a826e5972fa2255cff63fcf8438c4a023f9fbff554415424f31877280dbe034cab6731f803a4831ff3839143ec44d050ea0b75dc52838940b7a7da8f8ab01beea54ac875a7d653fd1f4fdbfc77399f793217b707d98e96fa55e', '2027-01-02', '2027-01-02T03:30:30Z_handbook_poll_001', '2027-01-02 03:30:30.292025+00', '2027-01-02 03:30:30.292025+00');
INSERT INTO public.dataset_versions VALUES ('handbook', 1, 'retrieval', 'e7a03819634193c370dfdb5fc99ee556a89a7a4cf82d082e81f04cbbbd6eab58', '1fbd33a9bfa946afb546265b5713bf502defce6fcd487953136f42142be5eecc', 2, 2, 28, 2, 0, 0, 0, 0, 1, 1, '5dc1b566007125b2', '\xd1023d087024e824237bb6ce2a8bb5729fbd07adbb58f49220c954cd6748f4e6f9b7c435c230ee6c123e993935a406883eea982bfd3322a0ad873d5d31e431b652ea6bfd54442ba8ecdde770186c724b22b2cf65586ace30685a4b71b1503547b8ac21b5f54edbda4a52505a70eeb11730d9f2ba7ecaddf82a11a2ab990d1146cbb5f912c5c38e05737b27017afc1b9f4efb47778b6dce903ce14d25ca1f4dcd9b8d075ed0b369b72a03cd264b5a647e859f78ad6737c0885f082b96a2a7ab1fcd9f2085df5e7f0966540922aa18544ffca0f31c239dea421415b4e6772009e8611539d73aea0300b868366a71128b7a9871c44ebae7f0dcef6c90973f67a8cc', '\x083d829287b56dc29ea8bfe7de2072a2abc7e5fcd0d4d97d5041fe559093fef3eb08698debf9ecff54399efaeecf955864e67b47be58949732a7d950c0c0af6862db57599039ee793a09da025523c8cef561d05c0d46de67e6a2c25c8737253867a8d6b44a53464e4d73c6f9521bd88d92daa2be0c0d1883ca3c64355fd6e7c3721fb8691e187b84f6160f4d05f97f924b5d69d3b34fe0cbf0d03129de9ccbd9c1a9df3d1d554a826e5972fa2255cff63fcf8438c4a023f9fbff554415424f31877280dbe034cab6731f803a4831ff3839143ec44d050ea0b75dc52838940b7a7da8f8ab01beea54ac875a7d653fd1f4fdbfc77399f793217b707d98e96fa55e', '2027-01-02', '2027-01-02T03:30:30Z_handbook_poll_001', '2027-01-02 03:30:30.292025+00', '2027-01-02 03:30:30.292025+00');
INSERT INTO public.dataset_versions VALUES ('handbook', 2, 'raw', '2bc54cdc21cc4a008df37a21de00ed127adac3ed4e670f06688568bb7dc79481', '1cecf2e30aa7b95990cc8e2ac30e6df9331ac9983ccd3f8024f1bda39b09d03e', 3, 2, 35, 1, 1, 1, 0, 0, 1, 2, '5dc1b566007125b2', '\x6d7769d1aa06abd42c2b9ed8519463eefa6e8627325961099d3f88f859ed07ec61751a5a7a2ec0214f1ec3cacb0e49c22a7d2715a9dfab38cf93a1532ac9b4d21c9ce719fb71ef08171383e522b3e31df50505bfdf36f46b8ab7bc42690db53ef71423622a3cd86caa0ea906a8ccc1872fce4f99eb21a3d58b8a3eaa05f27713fada97e1123fb0e0de009ffaefe57048d015a620a1141d244f61b7d8e0757cb1b509c7ae8eb5cbd86a9f31bc1a67501ec5aaea4faacef67b6a862cccaa7ee0502fa21466259eab41cf8dddd66bfe3bffb41e86500892d14671c5fbd47e4c1678beb39f2fad1638d09a93b1efac28e2b36f9ae0bdfcf8a18a1fa634a4376186b7', '\xc6cb9d48fa20a95d6b46c397886286dc807a363ab49475c948788304d786773e87fe8769d9a12acdf663fc967d1b6731f5c6bec6422a4aa7e91bedb775567633a341f0aea8bf6c0919419f0c205dfee19bacce84c31c118bd53ab86d5db1907607bd04482dca901f165fb250b8e3c167d05b5ee86f19fbc4ba91cfe9e6d8c2106b2d0d414fc2167143acfa877ab16c40ddbb4ced9f9e977d87bc7324d53e0ea8ac0f87092103e981fa13ea55f88a12f7467c02abd259b44056a8ea84a4fcb8333b56c0878ec779f37a5eaf5553eda545b54637bdbfa4b76bce0be32b4a813a2f6a050c621c24263274bb6a40f7cf2085865aef160b1722525cd7a2b41c7e3d3b', '2027-01-02', '2027-01-02T03:30:30Z_handbook_poll_002', '2027-01-02 03:30:30.437871+00', '2027-01-02 03:30:30.437871+00');
INSERT INTO public.dataset_versions VALUES ('handbook', 2, 'normalized', '9e8ea180bb2c15f9437c7b1dc08bb3188359ed7663d3a3f61d1c84b1fb709df5', '1b7aaef6d7426d651a5c80eee6e4e6965d8c6795538749da2f902f482f2e7e5b', 2, 2, 58, 1, 1, 1, 0, 0, 1, 2, '5dc1b566007125b2', '\x33313c53791f04f5fe2f6b7741e34d771ff0e9d14628312b2386b8fd6963a7d6e21d83dcf697205e8614edf1b1724273da8d6d5b5209bf3f31a72cb7aadb8fe3176292b22a8cb1efd503a28fd6a034b7bb722b02202baffd6aaf1a529cc98df7874593e23c87916b18a918c9b222d98c5cf4a46295bd25276f6d07e64e8ddb6bc38dc1fd8c89b08ec3f86af86790b94f14fe600c16fb0458273c0e4d44e99f330296c14664a8e9177b7f5b8d1c07b88f21f5824448f2f633d75c6ee6bd2441f3ad847c3e0d67088e23417711cf358c6b11becea71876d9d73905a7db518c655bacdbbc1709971499f4278114e7b9ed8fd917b59899b7379855122874937cba20', '\xc6cb9d48fa20a95d6b46c397886286dc807a363ab49475c948788304d786773e87fe8769d9a12acdf663fc967d1b6731f5c6bec6422a4aa7e91bedb775567633a341f0aea8bf6c0919419f0c205dfee19bacce84c31c118bd53ab86d5db1907607bd04482dca901f165fb250b8e3c167d05b5ee86f19fbc4ba91cfe9e6d8c2106b2d0d414fc2167143acfa877ab16c40ddbb4ced9f9e977d87bc7324d53e0ea8ac0f87092103e981fa13ea55f88a12f7467c02abd259b44056a8ea84a4fcb8333b56c0878ec779f37a5eaf5553eda545b54637bdbfa4b76bce0be32b4a813a2f6a050c621c24263274bb6a40f7cf2085865aef160b1722525cd7a2b41c7e3d3b', '2027-01-02', '2027-01-02T03:30:30Z_handbook_poll_002', '2027-01-02 03:30:30.437871+00', '2027-01-02 03:30:30.437871+00');
INSERT INTO public.dataset_versions VALUES ('handbook', 2, 'retrieval', 'fd51ace35a9e75da3d0494f6fd35aec480c37616bc70c36d1181d1fa60bf133e', '8843d91b89ec33c6dcfc0f02db516d34da367575c8524583fd06d1095690daa6', 2, 2, 56, 1, 1, 1, 0, 0, 1, 2, '5dc1b566007125b2', '\x0290958a30e6885500a234e3383b451c5f6ec3e838ff98935a10bf541a9001a21b30f4ef555fc27943c8623511126b5a072691da76a67a9dcf265b4416432f078ebfa79c828f63a1c00b76ef3794b9423abf9f2689eae5354c411a4dd1fa6d7fbb8979be56d4e686521a5e959c311c6591d9059b389149f7fdee09a3db49dc0a752f098258ae4010859f7bad4ba65f61c293990347f91101f7f6947750a69cbb154a65488acdbd60fd5fe506e04d9f6ee0311ac644ec3a24e72445043a6a55875102a718a427bd4fbe49a99551dd5f13f872bced9352bfc5752a1d2199e883b667d7cf5fab894125822ca878a34f17310f224061663e98691630e6c7596986e1', '\xc6cb9d48fa20a95d6b46c397886286dc807a363ab49475c948788304d786773e87fe8769d9a12acdf663fc967d1b6731f5c6bec6422a4aa7e91bedb775567633a341f0aea8bf6c0919419f0c205dfee19bacce84c31c118bd53ab86d5db1907607bd04482dca901f165fb250b8e3c167d05b5ee86f19fbc4ba91cfe9e6d8c2106b2d0d414fc2167143acfa877ab16c40ddbb4ced9f9e977d87bc7324d53e0ea8ac0f87092103e981fa13ea55f88a12f7467c02abd259b44056a8ea84a4fcb8333b56c0878ec779f37a5eaf5553eda545b54637bdbfa4b76bce0be32b4a813a2f6a050c621c24263274bb6a40f7cf2085865aef160b1722525cd7a2b41c7e3d3b', '2027-01-02', '2027-01-02T03:30:30Z_handbook_poll_002', '2027-01-02 03:30:30.437871+00', '2027-01-02 03:30:30.437871+00');
INSERT INTO public.dataset_versions VALUES ('handbook', 3, 'raw', '2bc54cdc21cc4a008df37a21de00ed127adac3ed4e670f06688568bb7dc79481', 'd70c5b2110783fce801e071bc28eb9b3e62ad463666a9125793e1beb32f27716', 3, 2, 35, 0, 0, 0, 3, 0, 1, 3, '5dc1b566007125b2', '\x6d7769d1aa06abd42c2b9ed8519463eefa6e8627325961099d3f88f859ed07ec61751a5a7a2ec0214f1ec3cacb0e49c22a7d2715a9dfab38cf93a1532ac9b4d21c9ce719fb71ef08171383e522b3e31df50505bfdf36f46b8ab7bc42690db53ef71423622a3cd86caa0ea906a8ccc1872fce4f99eb21a3d58b8a3eaa05f27713fada97e1123fb0e0de009ffaefe57048d015a620a1141d244f61b7d8e0757cb1b509c7ae8eb5cbd86a9f31bc1a67501ec5aaea4faacef67b6a862cccaa7ee0502fa21466259eab41cf8dddd66bfe3bffb41e86500892d14671c5fbd47e4c1678beb39f2fad1638d09a93b1efac28e2b36f9ae0bdfcf8a18a1fa634a4376186b7', '\x9e12cf741c0899d39846c3cd0d5f477a27dbcb054a7d2138c2055b1b484d9a30c57600d49f813b304acb893e32655850b0717c2db34690f241166b1950add54b438b7a22e8e9428671025585a71ec6e2682829d535cc90c415606fd2d49f46ab4d3bb482a57aa6f76331426ea894efe385dc66938111d135077679fe50fd364aedb8a0fb6388c328d5f972f217e7e366c4c3820decf2d2af0fa87f48e185b420796e84d0b2c17088e19378f9040603c5ad651ddd294450103b3dfe504d007bf4c4582275ac45ef022e3204bab57a4b6fecef6cfeecf92bac4cff912ffd31239a50af0f80e009174b348be2efddbc61e3662ae9b871657c5c5b3fa0de5540e0af', '2027-01-02', '2027-01-02T03:30:30Z_handbook_poll_003', '2027-01-02 03:30:30.492792+00', '2027-01-02 03:30:30.492792+00');
INSERT INTO public.dataset_versions VALUES ('handbook', 3, 'normalized', '9e8ea180bb2c15f9437c7b1dc08bb3188359ed7663d3a3f61d1c84b1fb709df5', 'f981b13fae1c7da1eb17c03babcf44cbf8cb8ba33d15035330bafbc702dc7a5e', 2, 2, 58, 0, 0, 0, 2, 0, 1, 3, '5dc1b566007125b2', '\x33313c53791f04f5fe2f6b7741e34d771ff0e9d14628312b2386b8fd6963a7d6e21d83dcf697205e8614edf1b1724273da8d6d5b5209bf3f31a72cb7aadb8fe3176292b22a8cb1efd503a28fd6a034b7bb722b02202baffd6aaf1a529cc98df7874593e23c87916b18a918c9b222d98c5cf4a46295bd25276f6d07e64e8ddb6bc38dc1fd8c89b08ec3f86af86790b94f14fe600c16fb0458273c0e4d44e99f330296c14664a8e9177b7f5b8d1c07b88f21f5824448f2f633d75c6ee6bd2441f3ad847c3e0d67088e23417711cf358c6b11becea71876d9d73905a7db518c655bacdbbc1709971499f4278114e7b9ed8fd917b59899b7379855122874937cba20', '\x9e12cf741c0899d39846c3cd0d5f477a27dbcb054a7d2138c2055b1b484d9a30c57600d49f813b304acb893e32655850b0717c2db34690f241166b1950add54b438b7a22e8e9428671025585a71ec6e2682829d535cc90c415606fd2d49f46ab4d3bb482a57aa6f76331426ea894efe385dc66938111d135077679fe50fd364aedb8a0fb6388c328d5f972f217e7e366c4c3820decf2d2af0fa87f48e185b420796e84d0b2c17088e19378f9040603c5ad651ddd294450103b3dfe504d007bf4c4582275ac45ef022e3204bab57a4b6fecef6cfeecf92bac4cff912ffd31239a50af0f80e009174b348be2efddbc61e3662ae9b871657c5c5b3fa0de5540e0af', '2027-01-02', '2027-01-02T03:30:30Z_handbook_poll_003', '2027-01-02 03:30:30.492792+00', '2027-01-02 03:30:30.492792+00');
INSERT INTO public.dataset_versions VALUES ('handbook', 3, 'retrieval', 'fd51ace35a9e75da3d0494f6fd35aec480c37616bc70c36d1181d1fa60bf133e', '984e2b106eb5e0ffd50944440bffe9b5cc986dc7854c328913977f4c103342bf', 2, 2, 56, 0, 0, 0, 2, 0, 1, 3, '5dc1b566007125b2', '\x0290958a30e6885500a234e3383b451c5f6ec3e838ff98935a10bf541a9001a21b30f4ef555fc27943c8623511126b5a072691da76a67a9dcf265b4416432f078ebfa79c828f63a1c00b76ef3794b9423abf9f2689eae5354c411a4dd1fa6d7fbb8979be56d4e686521a5e959c311c6591d9059b389149f7fdee09a3db49dc0a752f098258ae4010859f7bad4ba65f61c293990347f91101f7f6947750a69cbb154a65488acdbd60fd5fe506e04d9f6ee0311ac644ec3a24e72445043a6a55875102a718a427bd4fbe49a99551dd5f13f872bced9352bfc5752a1d2199e883b667d7cf5fab894125822ca878a34f17310f224061663e98691630e6c7596986e1', '\x9e12cf741c0899d39846c3cd0d5f477a27dbcb054a7d2138c2055b1b484d9a30c57600d49f813b304acb893e32655850b0717c2db34690f241166b1950add54b438b7a22e8e9428671025585a71ec6e2682829d535cc90c415606fd2d49f46ab4d3bb482a57aa6f76331426ea894efe385dc66938111d135077679fe50fd364aedb8a0fb6388c328d5f972f217e7e366c4c3820decf2d2af0fa87f48e185b420796e84d0b2c17088e19378f9040603c5ad651ddd294450103b3dfe504d007bf4c4582275ac45ef022e3204bab57a4b6fecef6cfeecf92bac4cff912ffd31239a50af0f80e009174b348be2efddbc61e3662ae9b871657c5c5b3fa0de5540e0af', '2027-01-02', '2027-01-02T03:30:30Z_handbook_poll_003', '2027-01-02 03:30:30.492792+00', '2027-01-02 03:30:30.492792+00');
INSERT INTO public.document_artifacts VALUES ('sec_artifact:0009900001-26-000009:8_k', 'sec:0009900001-26-000009', 1, 'main.txt', '8_k', 'primary', '8-K', 'main.txt', NULL, 'text/plain', '238b3ecfd78db55566e009aa92453141fa068e32e1f62769fddf990a1ad5d160', 6, '2026-03-03 21:30:05+00', 'sec', '2027-01-02T03:30:28Z_sec_poll_001', 'data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/primary.txt', '238b3ecfd78db55566e009aa92453141fa068e32e1f62769fddf990a1ad5d160', '2027-01-02 03:30:28.788521+00', '2027-01-02 03:30:28.824605+00', '2027-01-02 03:30:28.824605+00');
INSERT INTO public.document_artifacts VALUES ('sec_artifact:0009900001-26-000009:ex99_1', 'sec:0009900001-26-000009', 2, 'ex.txt', 'exhibit_99_1', 'exhibit', 'EX-99.1', 'ex.txt', NULL, 'text/plain', '2d2898d12368b6c698ffb7020724ce81d95ca28928437d0f67b619fb14b659e9', 12, '2027-01-02 03:30:29.423223+00', 'sec', '2027-01-02T03:30:29Z_sec_poll_002', 'data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/exhibit_99_1.v3.txt', '2d2898d12368b6c698ffb7020724ce81d95ca28928437d0f67b619fb14b659e9', '2027-01-02 03:30:29.423223+00', '2027-01-02 03:30:28.824605+00', '2027-01-02 03:30:29.453073+00');
INSERT INTO public.document_artifacts_history VALUES ('sec_artifact:0009900001-26-000009:ex99_1', 'sec:0009900001-26-000009', 2, 'ex.txt', 'exhibit_99_1', 'exhibit', 'EX-99.1', 'ex.txt', NULL, 'text/plain', '2d2898d12368b6c698ffb7020724ce81d95ca28928437d0f67b619fb14b659e9', 12, '2026-03-03 21:30:05+00', 'sec', '2027-01-02T03:30:28Z_sec_poll_001', 'data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/exhibit_99_1.txt', '2d2898d12368b6c698ffb7020724ce81d95ca28928437d0f67b619fb14b659e9', '2027-01-02 03:30:28.788521+00', '2027-01-02 03:30:29.141203+00', '2027-01-02 03:30:29.141203+00', '2027-01-02 03:30:29.115398+00', '2027-01-02 03:30:29.115398+00', 'data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/exhibit_99_1.v2.txt');
INSERT INTO public.document_artifacts_history VALUES ('sec_artifact:0009900001-26-000009:ex99_1', 'sec:0009900001-26-000009', 2, 'ex.txt', 'exhibit_99_1', 'exhibit', 'EX-99.1', 'ex.txt', NULL, 'text/plain', '0668ace10a4afce2d90506c821ab482cbbe8619b8603ead71ed2688c5d37f3b9', 12, '2027-01-02 03:30:29.115398+00', 'sec', '2027-01-02T03:30:29Z_sec_poll_001', 'data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/exhibit_99_1.v2.txt', '0668ace10a4afce2d90506c821ab482cbbe8619b8603ead71ed2688c5d37f3b9', '2027-01-02 03:30:29.115398+00', '2027-01-02 03:30:29.453073+00', '2027-01-02 03:30:29.453073+00', '2027-01-02 03:30:29.423223+00', '2027-01-02 03:30:29.423223+00', 'data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/exhibit_99_1.v3.txt');
INSERT INTO public.document_changes VALUES ('edgar', 1, 0, '1bc55bc437d1f2e9d860b1aa', 'sec_artifact:0009900001-26-000009:8_k', 'upsert', '238b3ecfd78db55566e009aa92453141fa068e32e1f62769fddf990a1ad5d160', '2027-01-02 03:30:28.956176+00', '[["public"]]', 'text/plain', '{"cik":"0009900001","company_name":"Synthetic Company 1","accession":"0009900001-26-000009","form_type":"8-K","filing_date":"2026-03-03","acceptance_datetime":"2026-03-03T21:30:05Z","artifact_type":"8_k","raw_path":"data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/primary.txt"}', '238b3ecfd78db55566e009aa92453141fa068e32e1f62769fddf990a1ad5d160', 1570, 6, NULL);
INSERT INTO public.document_changes VALUES ('edgar', 1, 1, 'cc1a6b249e999a4e0c5e39bf', 'sec_artifact:0009900001-26-000009:ex99_1', 'upsert', '2d2898d12368b6c698ffb7020724ce81d95ca28928437d0f67b619fb14b659e9', '2027-01-02 03:30:28.95621+00', '[["public"]]', 'text/plain', '{"cik":"0009900001","company_name":"Synthetic Company 1","accession":"0009900001-26-000009","form_type":"8-K","filing_date":"2026-03-03","acceptance_datetime":"2026-03-03T21:30:05Z","artifact_type":"exhibit_99_1","raw_path":"data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/exhibit_99_1.txt"}', '2d2898d12368b6c698ffb7020724ce81d95ca28928437d0f67b619fb14b659e9', 1576, 12, NULL);
INSERT INTO public.document_changes VALUES ('edgar', 2, 0, 'cc1a6b249e999a4e0c5e39bf', 'sec_artifact:0009900001-26-000009:ex99_1', 'upsert', '0668ace10a4afce2d90506c821ab482cbbe8619b8603ead71ed2688c5d37f3b9', '2027-01-02 03:30:29.264575+00', '[["public"]]', 'text/plain', '{"cik":"0009900001","company_name":"Synthetic Company 1","accession":"0009900001-26-000009","form_type":"8-K","filing_date":"2026-03-03","acceptance_datetime":"2026-03-03T21:30:05Z","artifact_type":"exhibit_99_1","raw_path":"data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/exhibit_99_1.v2.txt"}', '0668ace10a4afce2d90506c821ab482cbbe8619b8603ead71ed2688c5d37f3b9', 938, 12, NULL);
INSERT INTO public.document_changes VALUES ('edgar', 3, 0, 'cc1a6b249e999a4e0c5e39bf', 'sec_artifact:0009900001-26-000009:ex99_1', 'upsert', '2d2898d12368b6c698ffb7020724ce81d95ca28928437d0f67b619fb14b659e9', '2027-01-02 03:30:29.577503+00', '[["public"]]', 'text/plain', '{"cik":"0009900001","company_name":"Synthetic Company 1","accession":"0009900001-26-000009","form_type":"8-K","filing_date":"2026-03-03","acceptance_datetime":"2026-03-03T21:30:05Z","artifact_type":"exhibit_99_1","raw_path":"data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/exhibit_99_1.v3.txt"}', '2d2898d12368b6c698ffb7020724ce81d95ca28928437d0f67b619fb14b659e9', 939, 12, NULL);
INSERT INTO public.document_changes VALUES ('handbook', 1, 0, '07e1e845732d27e3cd2f7b79', 'broken.pdf', 'upsert', '38178a20b470cfd18299fb1593dd4ba706f1a83321dac051d01086efd8b7a96f', '2027-01-02 03:30:30.178537+00', '[["group:everyone"]]', 'application/pdf', '{"modified_at":"2027-01-02T03:30:30+00:00"}', '38178a20b470cfd18299fb1593dd4ba706f1a83321dac051d01086efd8b7a96f', 1560, 3, NULL);
INSERT INTO public.document_changes VALUES ('handbook', 1, 1, 'cc965f9fd191dc14b4a7c500', 'leave.md', 'upsert', 'b561deede391053963f9f0da77101c7b8c7f7db501c5001323cc999b10086c59', '2027-01-02 03:30:30.178597+00', '[["group:everyone"]]', 'text/markdown', '{"modified_at":"2027-01-02T03:30:30+00:00"}', 'b561deede391053963f9f0da77101c7b8c7f7db501c5001323cc999b10086c59', 1563, 18, NULL);
INSERT INTO public.document_changes VALUES ('handbook', 1, 2, 'b7d0a017f2240aba39675986', 'old.txt', 'upsert', 'fecaefaab5793ab735e63556c8edc7762afa1c422a9247a52d09e633ce4ff6d7', '2027-01-02 03:30:30.178638+00', '[["group:everyone"]]', 'text/plain', '{"modified_at":"2027-01-02T03:30:30+00:00"}', 'fecaefaab5793ab735e63556c8edc7762afa1c422a9247a52d09e633ce4ff6d7', 1581, 12, NULL);
INSERT INTO public.document_changes VALUES ('handbook', 2, 0, 'b7d0a017f2240aba39675986', 'old.txt', 'delete', 'fecaefaab5793ab735e63556c8edc7762afa1c422a9247a52d09e633ce4ff6d7', '2027-01-02 03:30:30.335379+00', '[]', NULL, '{}', '', 1410, 0, NULL);
INSERT INTO public.document_changes VALUES ('handbook', 2, 1, 'cc965f9fd191dc14b4a7c500', 'leave.md', 'upsert', '5d4b09f16460a48c40e7e75758d15697651cb282a0cf79f89847cf4021ff8725', '2027-01-02 03:30:30.355467+00', '[["group:everyone"]]', 'text/markdown', '{"modified_at":"2027-01-02T03:30:30+00:00"}', '5d4b09f16460a48c40e7e75758d15697651cb282a0cf79f89847cf4021ff8725', 1410, 18, NULL);
INSERT INTO public.document_changes VALUES ('handbook', 2, 2, 'f8739c67f47003200280d600', 'pay.csv', 'upsert', '2c72d6b07f2137f29b56035e27629b1e113ab97b983701954eaba5ee553d4564', '2027-01-02 03:30:30.355513+00', '[["group:everyone"]]', 'text/csv', '{"modified_at":"2027-01-02T03:30:30+00:00"}', '2c72d6b07f2137f29b56035e27629b1e113ab97b983701954eaba5ee553d4564', 1428, 14, NULL);
INSERT INTO public.document_changes VALUES ('handbook', 3, 0, 'f8739c67f47003200280d600', 'pay.csv', 'acl_change', 'acl-4ed99a35f26597da', '2027-01-02 03:30:30.479962+00', '[["group:staff"]]', NULL, '{}', '', 929, 0, NULL);
INSERT INTO public.document_changes VALUES ('handbook', 3, 1, '07e1e845732d27e3cd2f7b79', 'broken.pdf', 'acl_change', 'acl-4ed99a35f26597da', '2027-01-02 03:30:30.479962+00', '[["group:staff"]]', NULL, '{}', '', 929, 0, NULL);
INSERT INTO public.document_changes VALUES ('handbook', 3, 2, 'cc965f9fd191dc14b4a7c500', 'leave.md', 'acl_change', 'acl-4ed99a35f26597da', '2027-01-02 03:30:30.479962+00', '[["group:staff"]]', NULL, '{}', '', 929, 0, NULL);
INSERT INTO public.document_pages VALUES ('edgar', 1, 'data/raw/edgar/2027-01-02/pages/00000001-dd15819e19f6.pack', 'dd15819e19f6e7946a14fcf9da92e606f001067f81a69370a1de99f3a9d32408', 1588, 2, '2027-01-02', '2027-01-02 03:30:28.956671+00', '2027-01-02T03:30:28Z_edgar_poll_001', '2027-01-02 03:30:28.956763+00', '2027-01-02 03:30:28.956763+00');
INSERT INTO public.document_pages VALUES ('edgar', 2, 'data/raw/edgar/2027-01-02/pages/00000002-90599a454e81.pack', '90599a454e81a976fc0c7b140b34ed23db1788eb0834e023d67a086ae2f2e9dc', 950, 1, '2027-01-02', '2027-01-02 03:30:29.264967+00', '2027-01-02T03:30:29Z_edgar_poll_001', '2027-01-02 03:30:29.266175+00', '2027-01-02 03:30:29.266175+00');
INSERT INTO public.document_pages VALUES ('edgar', 3, 'data/raw/edgar/2027-01-02/pages/00000003-e63d050b194b.pack', 'e63d050b194b7fe47610e52a4eddb00c29fb809f77429e9e0c5eed21401c2b10', 951, 1, '2027-01-02', '2027-01-02 03:30:29.577886+00', '2027-01-02T03:30:29Z_edgar_poll_002', '2027-01-02 03:30:29.57799+00', '2027-01-02 03:30:29.57799+00');
INSERT INTO public.document_pages VALUES ('handbook', 1, 'data/raw/handbook/2027-01-02/pages/00000001-cde3de352ec9.pack', 'cde3de352ec9792f61543dab137eede278092628eb7d9b8553e937743d319edc', 1593, 3, '2027-01-02', '2027-01-02 03:30:30.179006+00', '2027-01-02T03:30:30Z_handbook_poll_001', '2027-01-02 03:30:30.179105+00', '2027-01-02 03:30:30.179105+00');
INSERT INTO public.document_pages VALUES ('handbook', 2, 'data/raw/handbook/2027-01-02/pages/00000002-9ec04e824c1d.pack', '9ec04e824c1d4186f1be7d20bc0a6edd0d5db0e566b384b243e70fc0fe840203', 1442, 3, '2027-01-02', '2027-01-02 03:30:30.355914+00', '2027-01-02T03:30:30Z_handbook_poll_002', '2027-01-02 03:30:30.356014+00', '2027-01-02 03:30:30.356014+00');
INSERT INTO public.document_pages VALUES ('handbook', 3, 'data/raw/handbook/2027-01-02/pages/00000003-9536483d33b3.pack', '9536483d33b371a3a97e882f9c1810eb99ddcb32c0d82e3345b91aefe59c0a4a', 929, 3, '2027-01-02', '2027-01-02 03:30:30.480361+00', '2027-01-02T03:30:30Z_handbook_poll_003', '2027-01-02 03:30:30.480447+00', '2027-01-02 03:30:30.480447+00');
INSERT INTO public.document_parties VALUES ('sec:0009900001-26-000009', '0009900001-26-000009', '0009900001', 'filer', 'Synthetic Company 1', '2026-03-03 21:30:05+00', 'sec', '2027-01-02T03:30:28Z_sec_poll_001', 'data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/filing.txt', 'c9ad2c4e98321a949d75d43b84a007491ad8ea96255e582ebe2655206f34b6dc', '2027-01-02 03:30:28.788521+00', '2027-01-02 03:30:28.824605+00', '2027-01-02 03:30:28.824605+00');
INSERT INTO public.document_sources VALUES ('handbook', 'ready', false, 3, NULL, 'folder', '', '05d1002fe1d3522b:54e6d7799576b990a4976e0f1064a54537321ce1e889f90b27b4bd86d1331f91', 3, 3, '5dc1b566007125b2', NULL, '2027-01-02T03:30:30Z_handbook_poll_003', '2027-01-02 03:30:30.144092+00', '2027-01-02 03:30:30.496075+00');
INSERT INTO public.document_sources VALUES ('edgar', 'ready', false, 3, NULL, 'edgar', '', '337a6e7b52abe97c:11 19787466918.960787', 3, 3, '6cc05ad932789d81', NULL, '2027-01-02T03:30:29Z_edgar_poll_002', '2027-01-02 03:30:28.933922+00', '2027-01-02 03:30:29.596089+00');
INSERT INTO public.documents VALUES ('sec:0009900001-26-000009', '0009900001', 'Synthetic Company 1', '0009900001-26-000009', '8-K', '2026-03-03', NULL, '2026-03-03 21:30:05+00', 'main.txt', false, '2026-03-03 21:30:05+00', 'sec', '2027-01-02T03:30:28Z_sec_poll_001', 'data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/filing.txt', 'c9ad2c4e98321a949d75d43b84a007491ad8ea96255e582ebe2655206f34b6dc', '2027-01-02 03:30:28.788521+00', '2027-01-02 03:30:28.824605+00', '2027-01-02 03:30:28.824605+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (1, '2027-01-02T03:30:27Z_alpaca_backfill_001', 'warning', 'daily/BRK.B.json has changed. Version 2 is data/raw/alpaca/2027-01-02/daily/BRK.B.v2.json.', '2027-01-02 03:30:27.821489+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (2, '2027-01-02T03:30:27Z_alpaca_backfill_001', 'warning', 'corporate_actions/BRK.B_from_2025.json has changed. Version 2 is data/raw/alpaca/2027-01-02/corporate_actions/BRK.B_from_2025.v2.json.', '2027-01-02 03:30:27.829218+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (3, '2027-01-02T03:30:27Z_alpaca_backfill_001', 'warning', '1 objects were already held, byte for byte.', '2027-01-02 03:30:27.924926+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (4, '2027-01-02T03:30:27Z_alpaca_backfill_001', 'warning', '1 rows changed nothing that was already stored.', '2027-01-02 03:30:27.925196+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (5, '2027-01-02T03:30:27Z_alpaca_backfill_002', 'warning', 'daily/BRK.B.json has changed. Version 3 is data/raw/alpaca/2027-01-02/daily/BRK.B.v3.json.', '2027-01-02 03:30:28.006349+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (6, '2027-01-02T03:30:27Z_alpaca_backfill_002', 'warning', 'corporate_actions/BRK.B_from_2025.json has changed. Version 3 is data/raw/alpaca/2027-01-02/corporate_actions/BRK.B_from_2025.v3.json.', '2027-01-02 03:30:28.014303+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (7, '2027-01-02T03:30:27Z_alpaca_backfill_002', 'warning', '1 objects were already held, byte for byte.', '2027-01-02 03:30:28.136295+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (8, '2027-01-02T03:30:27Z_alpaca_backfill_002', 'warning', '1 rows changed nothing that was already stored.', '2027-01-02 03:30:28.136697+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (9, '2027-01-02T03:30:28Z_fred_poll_002', 'warning', 'series_info/TINY.json has changed. Version 2 is data/raw/fred/2027-01-02/series_info/TINY.v2.json.', '2027-01-02 03:30:28.365278+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (10, '2027-01-02T03:30:28Z_fred_poll_002', 'warning', 'vintage_dates/TINY.json has changed. Version 2 is data/raw/fred/2027-01-02/vintage_dates/TINY.v2.json.', '2027-01-02 03:30:28.365692+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (11, '2027-01-02T03:30:28Z_fred_poll_002', 'warning', 'vintages/TINY/1776-07-04_9999-12-31.json has changed. Version 2 is data/raw/fred/2027-01-02/vintages/TINY/1776-07-04_9999-12-31.v2.json.', '2027-01-02 03:30:28.365873+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (12, '2027-01-02T03:30:28Z_fred_poll_002', 'warning', 'series/TINY.json has changed. Version 2 is data/raw/fred/2027-01-02/series/TINY.v2.json.', '2027-01-02 03:30:28.366034+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (13, '2027-01-02T03:30:28Z_fred_poll_002', 'warning', '3 rows changed nothing that was already stored.', '2027-01-02 03:30:28.493556+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (14, '2027-01-02T03:30:28Z_fred_poll_003', 'warning', 'series_info/TINY.json has changed. Version 3 is data/raw/fred/2027-01-02/series_info/TINY.v3.json.', '2027-01-02 03:30:28.562383+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (15, '2027-01-02T03:30:28Z_fred_poll_003', 'warning', 'vintage_dates/TINY.json has changed. Version 3 is data/raw/fred/2027-01-02/vintage_dates/TINY.v3.json.', '2027-01-02 03:30:28.562812+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (16, '2027-01-02T03:30:28Z_fred_poll_003', 'warning', 'vintages/TINY/1776-07-04_9999-12-31.json has changed. Version 3 is data/raw/fred/2027-01-02/vintages/TINY/1776-07-04_9999-12-31.v3.json.', '2027-01-02 03:30:28.562985+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (17, '2027-01-02T03:30:28Z_fred_poll_003', 'warning', 'series/TINY.json has changed. Version 3 is data/raw/fred/2027-01-02/series/TINY.v3.json.', '2027-01-02 03:30:28.563157+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (18, '2027-01-02T03:30:28Z_fred_poll_003', 'warning', '4 rows changed nothing that was already stored.', '2027-01-02 03:30:28.69202+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (19, '2027-01-02T03:30:29Z_sec_poll_001', 'warning', 'cik_0009900001/0009900001-26-000009/exhibit_99_1.txt has changed. Version 2 is data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/exhibit_99_1.v2.txt.', '2027-01-02 03:30:29.12179+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (20, '2027-01-02T03:30:29Z_sec_poll_001', 'warning', 'cik_0009900001/0009900001-26-000009/filing.txt has changed. Version 2 is data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/filing.v2.txt.', '2027-01-02 03:30:29.122278+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (21, '2027-01-02T03:30:29Z_sec_poll_001', 'warning', '5 objects were already held, byte for byte.', '2027-01-02 03:30:29.216113+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (22, '2027-01-02T03:30:29Z_sec_poll_001', 'warning', '3 rows changed nothing that was already stored.', '2027-01-02 03:30:29.216487+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (23, '2027-01-02T03:30:29Z_sec_poll_002', 'warning', 'cik_0009900001/0009900001-26-000009/exhibit_99_1.txt has changed. Version 3 is data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/exhibit_99_1.v3.txt.', '2027-01-02 03:30:29.432116+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (24, '2027-01-02T03:30:29Z_sec_poll_002', 'warning', 'cik_0009900001/0009900001-26-000009/filing.txt has changed. Version 3 is data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/filing.v3.txt.', '2027-01-02 03:30:29.432501+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (25, '2027-01-02T03:30:29Z_sec_poll_002', 'warning', '5 objects were already held, byte for byte.', '2027-01-02 03:30:29.532926+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (26, '2027-01-02T03:30:29Z_sec_poll_002', 'warning', '3 rows changed nothing that was already stored.', '2027-01-02 03:30:29.533125+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (27, '2027-01-02T03:30:29Z_finra_backfill_002', 'warning', 'short_volume/2026-03-03.txt has changed. Version 2 is data/raw/finra/2027-01-02/short_volume/2026-03-03.v2.txt.', '2027-01-02 03:30:29.779561+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (28, '2027-01-02T03:30:29Z_finra_backfill_002', 'warning', '1 objects were already held, byte for byte.', '2027-01-02 03:30:29.852545+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (29, '2027-01-02T03:30:29Z_finra_backfill_002', 'warning', '1 rows changed nothing that was already stored.', '2027-01-02 03:30:29.852747+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (30, '2027-01-02T03:30:29Z_finra_backfill_003', 'warning', 'short_volume/2026-03-03.txt has changed. Version 3 is data/raw/finra/2027-01-02/short_volume/2026-03-03.v3.txt.', '2027-01-02 03:30:29.914185+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (31, '2027-01-02T03:30:29Z_finra_backfill_003', 'warning', '1 objects were already held, byte for byte.', '2027-01-02 03:30:29.993297+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (32, '2027-01-02T03:30:29Z_finra_backfill_003', 'warning', '1 rows changed nothing that was already stored.', '2027-01-02 03:30:29.993499+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (33, '2027-01-02T03:30:30Z_finra_backfill_001', 'warning', 'short_volume/2026-03-04.txt has changed. Version 2 is data/raw/finra/2027-01-02/short_volume/2026-03-04.v2.txt.', '2027-01-02 03:30:30.056762+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (34, '2027-01-02T03:30:30Z_finra_backfill_001', 'error', 'Quarantined data/raw/finra/2027-01-02/short_volume/2026-03-04.v2.txt as dc7ca30ad7dc. It is an HTML or XML page, not a FINRA file. Fetch it again.', '2027-01-02 03:30:30.074448+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (35, '2027-01-02T03:30:30Z_finra_backfill_001', 'warning', '1 objects were already held, byte for byte.', '2027-01-02 03:30:30.079946+00');
INSERT INTO public.job_run_logs OVERRIDING SYSTEM VALUE VALUES (36, '2027-01-02T03:30:30Z_handbook_poll_001', 'error', 'Cannot read ''broken.pdf'': it is damaged or not a PDF (Failed to load document (PDFium: Data format error).). Export or download it again. (quarantine fd821cddeff4)', '2027-01-02 03:30:30.290238+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:26Z_alpaca_backfill_001', 'created', '2027-01-02 03:30:26.921871+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:26Z_alpaca_backfill_001', 'running', '2027-01-02 03:30:26.923597+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:26Z_alpaca_backfill_001', 'raw_saved', '2027-01-02 03:30:27.657449+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:26Z_alpaca_backfill_001', 'staged', '2027-01-02 03:30:27.7405+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:26Z_alpaca_backfill_001', 'structured_written', '2027-01-02 03:30:27.741076+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:26Z_alpaca_backfill_001', 'completed', '2027-01-02 03:30:27.743316+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:27Z_alpaca_backfill_001', 'created', '2027-01-02 03:30:27.757864+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:27Z_alpaca_backfill_001', 'running', '2027-01-02 03:30:27.759158+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:27Z_alpaca_backfill_001', 'raw_saved', '2027-01-02 03:30:27.830392+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:27Z_alpaca_backfill_001', 'staged', '2027-01-02 03:30:27.923941+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:27Z_alpaca_backfill_001', 'structured_written', '2027-01-02 03:30:27.92455+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:27Z_alpaca_backfill_001', 'completed', '2027-01-02 03:30:27.926474+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:27Z_alpaca_backfill_002', 'created', '2027-01-02 03:30:27.939904+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:27Z_alpaca_backfill_002', 'running', '2027-01-02 03:30:27.940817+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:27Z_alpaca_backfill_002', 'raw_saved', '2027-01-02 03:30:28.015777+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:27Z_alpaca_backfill_002', 'staged', '2027-01-02 03:30:28.132484+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:27Z_alpaca_backfill_002', 'structured_written', '2027-01-02 03:30:28.135799+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:27Z_alpaca_backfill_002', 'completed', '2027-01-02 03:30:28.138015+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_fred_poll_001', 'created', '2027-01-02 03:30:28.152724+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_fred_poll_001', 'running', '2027-01-02 03:30:28.153695+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_fred_poll_001', 'raw_saved', '2027-01-02 03:30:28.213425+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_fred_poll_001', 'staged', '2027-01-02 03:30:28.290435+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_fred_poll_001', 'structured_written', '2027-01-02 03:30:28.293774+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_fred_poll_001', 'completed', '2027-01-02 03:30:28.29526+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_fred_poll_002', 'created', '2027-01-02 03:30:28.307968+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_fred_poll_002', 'running', '2027-01-02 03:30:28.309163+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_fred_poll_002', 'raw_saved', '2027-01-02 03:30:28.368711+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_fred_poll_002', 'staged', '2027-01-02 03:30:28.489814+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_fred_poll_002', 'structured_written', '2027-01-02 03:30:28.492923+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_fred_poll_002', 'completed', '2027-01-02 03:30:28.494812+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_fred_poll_003', 'created', '2027-01-02 03:30:28.50778+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_fred_poll_003', 'running', '2027-01-02 03:30:28.50878+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_fred_poll_003', 'raw_saved', '2027-01-02 03:30:28.566184+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_fred_poll_003', 'staged', '2027-01-02 03:30:28.691246+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_fred_poll_003', 'structured_written', '2027-01-02 03:30:28.691754+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_fred_poll_003', 'completed', '2027-01-02 03:30:28.694742+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_sec_poll_001', 'created', '2027-01-02 03:30:28.709396+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_sec_poll_001', 'running', '2027-01-02 03:30:28.710649+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_sec_poll_001', 'raw_saved', '2027-01-02 03:30:28.800234+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_sec_poll_001', 'staged', '2027-01-02 03:30:28.904153+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_sec_poll_001', 'structured_written', '2027-01-02 03:30:28.906768+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_sec_poll_001', 'completed', '2027-01-02 03:30:28.907959+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_edgar_poll_001', 'created', '2027-01-02 03:30:28.921039+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_edgar_poll_001', 'running', '2027-01-02 03:30:28.922328+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_edgar_poll_001', 'raw_saved', '2027-01-02 03:30:28.967274+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_edgar_poll_001', 'staged', '2027-01-02 03:30:29.042886+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_edgar_poll_001', 'structured_written', '2027-01-02 03:30:29.046186+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:28Z_edgar_poll_001', 'completed', '2027-01-02 03:30:29.052573+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_sec_poll_001', 'created', '2027-01-02 03:30:29.063047+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_sec_poll_001', 'running', '2027-01-02 03:30:29.064141+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_sec_poll_001', 'raw_saved', '2027-01-02 03:30:29.124677+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_sec_poll_001', 'staged', '2027-01-02 03:30:29.212295+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_sec_poll_001', 'structured_written', '2027-01-02 03:30:29.214633+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_sec_poll_001', 'completed', '2027-01-02 03:30:29.217547+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_edgar_poll_001', 'created', '2027-01-02 03:30:29.230951+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_edgar_poll_001', 'running', '2027-01-02 03:30:29.232237+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_edgar_poll_001', 'raw_saved', '2027-01-02 03:30:29.275015+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_edgar_poll_001', 'staged', '2027-01-02 03:30:29.34781+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_edgar_poll_001', 'structured_written', '2027-01-02 03:30:29.350994+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_edgar_poll_001', 'completed', '2027-01-02 03:30:29.35856+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_sec_poll_002', 'created', '2027-01-02 03:30:29.369084+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_sec_poll_002', 'running', '2027-01-02 03:30:29.370427+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_sec_poll_002', 'raw_saved', '2027-01-02 03:30:29.435229+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_sec_poll_002', 'staged', '2027-01-02 03:30:29.530497+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_sec_poll_002', 'structured_written', '2027-01-02 03:30:29.532621+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_sec_poll_002', 'completed', '2027-01-02 03:30:29.534318+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_edgar_poll_002', 'created', '2027-01-02 03:30:29.546928+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_edgar_poll_002', 'running', '2027-01-02 03:30:29.548174+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_edgar_poll_002', 'raw_saved', '2027-01-02 03:30:29.588097+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_edgar_poll_002', 'staged', '2027-01-02 03:30:29.593188+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_edgar_poll_002', 'structured_written', '2027-01-02 03:30:29.595754+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_edgar_poll_002', 'completed', '2027-01-02 03:30:29.597341+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_finra_backfill_001', 'created', '2027-01-02 03:30:29.610927+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_finra_backfill_001', 'running', '2027-01-02 03:30:29.612146+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_finra_backfill_001', 'raw_saved', '2027-01-02 03:30:29.666288+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_finra_backfill_001', 'staged', '2027-01-02 03:30:29.71366+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_finra_backfill_001', 'structured_written', '2027-01-02 03:30:29.714449+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_finra_backfill_001', 'completed', '2027-01-02 03:30:29.715783+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_finra_backfill_002', 'created', '2027-01-02 03:30:29.730975+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_finra_backfill_002', 'running', '2027-01-02 03:30:29.731996+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_finra_backfill_002', 'raw_saved', '2027-01-02 03:30:29.780779+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_finra_backfill_002', 'staged', '2027-01-02 03:30:29.851793+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_finra_backfill_002', 'structured_written', '2027-01-02 03:30:29.852289+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_finra_backfill_002', 'completed', '2027-01-02 03:30:29.854+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_finra_backfill_003', 'created', '2027-01-02 03:30:29.866605+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_finra_backfill_003', 'running', '2027-01-02 03:30:29.867511+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_finra_backfill_003', 'raw_saved', '2027-01-02 03:30:29.915173+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_finra_backfill_003', 'staged', '2027-01-02 03:30:29.98953+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_finra_backfill_003', 'structured_written', '2027-01-02 03:30:29.992937+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:29Z_finra_backfill_003', 'completed', '2027-01-02 03:30:29.99567+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:30Z_finra_backfill_001', 'created', '2027-01-02 03:30:30.008494+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:30Z_finra_backfill_001', 'running', '2027-01-02 03:30:30.009424+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:30Z_finra_backfill_001', 'raw_saved', '2027-01-02 03:30:30.058001+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:30Z_finra_backfill_001', 'staged', '2027-01-02 03:30:30.078499+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:30Z_finra_backfill_001', 'structured_written', '2027-01-02 03:30:30.079542+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:30Z_finra_backfill_001', 'quarantined', '2027-01-02 03:30:30.08102+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:30Z_handbook_poll_001', 'created', '2027-01-02 03:30:30.1358+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:30Z_handbook_poll_001', 'running', '2027-01-02 03:30:30.136828+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:30Z_handbook_poll_001', 'raw_saved', '2027-01-02 03:30:30.189026+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:30Z_handbook_poll_001', 'staged', '2027-01-02 03:30:30.291697+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:30Z_handbook_poll_001', 'structured_written', '2027-01-02 03:30:30.295287+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:30Z_handbook_poll_001', 'quarantined', '2027-01-02 03:30:30.302965+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:30Z_handbook_poll_002', 'created', '2027-01-02 03:30:30.314878+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:30Z_handbook_poll_002', 'running', '2027-01-02 03:30:30.316044+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:30Z_handbook_poll_002', 'raw_saved', '2027-01-02 03:30:30.364385+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:30Z_handbook_poll_002', 'staged', '2027-01-02 03:30:30.437554+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:30Z_handbook_poll_002', 'structured_written', '2027-01-02 03:30:30.440427+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:30Z_handbook_poll_002', 'completed', '2027-01-02 03:30:30.44683+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:30Z_handbook_poll_003', 'created', '2027-01-02 03:30:30.45918+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:30Z_handbook_poll_003', 'running', '2027-01-02 03:30:30.460272+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:30Z_handbook_poll_003', 'raw_saved', '2027-01-02 03:30:30.487311+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:30Z_handbook_poll_003', 'staged', '2027-01-02 03:30:30.492454+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:30Z_handbook_poll_003', 'structured_written', '2027-01-02 03:30:30.495778+00');
INSERT INTO public.job_run_transitions VALUES ('2027-01-02T03:30:30Z_handbook_poll_003', 'completed', '2027-01-02 03:30:30.500519+00');
INSERT INTO public.job_runs OVERRIDING SYSTEM VALUE VALUES (8, 'edgar_poll', 'edgar', 'poll', 'completed', NULL, NULL, NULL, '{"parsed": 2, "version": 1, "additions": 2, "raw_saved": 1}', NULL, '2027-01-02 03:30:29.052198+00', '2027-01-02T03:30:28Z_edgar_poll_001', '2027-01-02 03:30:28.916798+00', '2027-01-02 03:30:29.052198+00');
INSERT INTO public.job_runs OVERRIDING SYSTEM VALUE VALUES (1, 'alpaca_backfill', 'alpaca', 'backfill', 'completed', NULL, NULL, NULL, '{"raw_saved": 3, "rows_written": 3, "parquet_files_written": 3}', NULL, '2027-01-02 03:30:27.742986+00', '2027-01-02T03:30:26Z_alpaca_backfill_001', '2027-01-02 03:30:26.916374+00', '2027-01-02 03:30:27.742986+00');
INSERT INTO public.job_runs OVERRIDING SYSTEM VALUE VALUES (14, 'finra_backfill', 'finra', 'backfill', 'completed', NULL, NULL, NULL, '{"raw_saved": 1, "rows_written": 2, "raw_duplicates": 1, "rows_unchanged": 1, "rows_superseded": 2, "parquet_files_written": 1}', NULL, '2027-01-02 03:30:29.85376+00', '2027-01-02T03:30:29Z_finra_backfill_002', '2027-01-02 03:30:29.726416+00', '2027-01-02 03:30:29.85376+00');
INSERT INTO public.job_runs OVERRIDING SYSTEM VALUE VALUES (9, 'sec_poll', 'sec', 'poll', 'completed', NULL, NULL, NULL, '{"raw_saved": 2, "rows_written": 1, "raw_duplicates": 5, "rows_unchanged": 3, "rows_superseded": 1}', NULL, '2027-01-02 03:30:29.217301+00', '2027-01-02T03:30:29Z_sec_poll_001', '2027-01-02 03:30:29.059162+00', '2027-01-02 03:30:29.217301+00');
INSERT INTO public.job_runs OVERRIDING SYSTEM VALUE VALUES (2, 'alpaca_backfill', 'alpaca', 'backfill', 'completed', NULL, NULL, NULL, '{"raw_saved": 2, "rows_written": 2, "raw_duplicates": 1, "rows_unchanged": 1, "rows_superseded": 1, "parquet_files_written": 2}', NULL, '2027-01-02 03:30:27.926213+00', '2027-01-02T03:30:27Z_alpaca_backfill_001', '2027-01-02 03:30:27.753386+00', '2027-01-02 03:30:27.926213+00');
INSERT INTO public.job_runs OVERRIDING SYSTEM VALUE VALUES (18, 'handbook_poll', 'handbook', 'poll', 'completed', NULL, NULL, NULL, '{"parsed": 2, "updates": 1, "version": 2, "additions": 1, "deletions": 1, "raw_saved": 1}', NULL, '2027-01-02 03:30:30.446454+00', '2027-01-02T03:30:30Z_handbook_poll_002', '2027-01-02 03:30:30.310638+00', '2027-01-02 03:30:30.446454+00');
INSERT INTO public.job_runs OVERRIDING SYSTEM VALUE VALUES (3, 'alpaca_backfill', 'alpaca', 'backfill', 'completed', NULL, NULL, NULL, '{"raw_saved": 2, "rows_written": 1, "raw_duplicates": 1, "rows_unchanged": 1, "rows_superseded": 2, "parquet_files_written": 2}', NULL, '2027-01-02 03:30:28.13773+00', '2027-01-02T03:30:27Z_alpaca_backfill_002', '2027-01-02 03:30:27.93578+00', '2027-01-02 03:30:28.13773+00');
INSERT INTO public.job_runs OVERRIDING SYSTEM VALUE VALUES (10, 'edgar_poll', 'edgar', 'poll', 'completed', NULL, NULL, NULL, '{"parsed": 1, "updates": 1, "version": 2, "raw_saved": 1}', NULL, '2027-01-02 03:30:29.358207+00', '2027-01-02T03:30:29Z_edgar_poll_001', '2027-01-02 03:30:29.226476+00', '2027-01-02 03:30:29.358207+00');
INSERT INTO public.job_runs OVERRIDING SYSTEM VALUE VALUES (15, 'finra_backfill', 'finra', 'backfill', 'completed', NULL, NULL, NULL, '{"raw_saved": 1, "rows_written": 2, "raw_duplicates": 1, "rows_unchanged": 1, "rows_superseded": 2, "parquet_files_written": 1}', NULL, '2027-01-02 03:30:29.995395+00', '2027-01-02T03:30:29Z_finra_backfill_003', '2027-01-02 03:30:29.862529+00', '2027-01-02 03:30:29.995395+00');
INSERT INTO public.job_runs OVERRIDING SYSTEM VALUE VALUES (4, 'fred_poll', 'fred', 'poll', 'completed', NULL, NULL, NULL, '{"raw_saved": 4, "rows_written": 5, "parquet_files_written": 1}', NULL, '2027-01-02 03:30:28.294985+00', '2027-01-02T03:30:28Z_fred_poll_001', '2027-01-02 03:30:28.148679+00', '2027-01-02 03:30:28.294985+00');
INSERT INTO public.job_runs OVERRIDING SYSTEM VALUE VALUES (11, 'sec_poll', 'sec', 'poll', 'completed', NULL, NULL, NULL, '{"raw_saved": 2, "rows_written": 1, "raw_duplicates": 5, "rows_unchanged": 3, "rows_superseded": 1}', NULL, '2027-01-02 03:30:29.534021+00', '2027-01-02T03:30:29Z_sec_poll_002', '2027-01-02 03:30:29.365095+00', '2027-01-02 03:30:29.534021+00');
INSERT INTO public.job_runs OVERRIDING SYSTEM VALUE VALUES (5, 'fred_poll', 'fred', 'poll', 'completed', NULL, NULL, NULL, '{"raw_saved": 4, "rows_written": 5, "rows_unchanged": 3, "rows_superseded": 2, "parquet_files_written": 1}', NULL, '2027-01-02 03:30:28.494556+00', '2027-01-02T03:30:28Z_fred_poll_002', '2027-01-02 03:30:28.303992+00', '2027-01-02 03:30:28.494556+00');
INSERT INTO public.job_runs OVERRIDING SYSTEM VALUE VALUES (16, 'finra_backfill', 'finra', 'backfill', 'quarantined', NULL, NULL, NULL, '{"raw_saved": 1, "quarantined": 1, "raw_duplicates": 1}', 'Quarantined data/raw/finra/2027-01-02/short_volume/2026-03-04.v2.txt as dc7ca30ad7dc. It is an HTML or XML page, not a FINRA file. Fetch it again.', '2027-01-02 03:30:30.080772+00', '2027-01-02T03:30:30Z_finra_backfill_001', '2027-01-02 03:30:30.004353+00', '2027-01-02 03:30:30.080772+00');
INSERT INTO public.job_runs OVERRIDING SYSTEM VALUE VALUES (6, 'fred_poll', 'fred', 'poll', 'completed', NULL, NULL, NULL, '{"raw_saved": 4, "rows_written": 4, "rows_unchanged": 4, "rows_superseded": 4, "parquet_files_written": 1}', NULL, '2027-01-02 03:30:28.694456+00', '2027-01-02T03:30:28Z_fred_poll_003', '2027-01-02 03:30:28.50364+00', '2027-01-02 03:30:28.694456+00');
INSERT INTO public.job_runs OVERRIDING SYSTEM VALUE VALUES (12, 'edgar_poll', 'edgar', 'poll', 'completed', NULL, NULL, NULL, '{"updates": 1, "version": 3, "raw_saved": 1, "artifacts_reused": 1}', NULL, '2027-01-02 03:30:29.59705+00', '2027-01-02T03:30:29Z_edgar_poll_002', '2027-01-02 03:30:29.542861+00', '2027-01-02 03:30:29.59705+00');
INSERT INTO public.job_runs OVERRIDING SYSTEM VALUE VALUES (19, 'handbook_poll', 'handbook', 'poll', 'completed', NULL, NULL, NULL, '{"version": 3, "raw_saved": 1, "acl_changes": 2}', NULL, '2027-01-02 03:30:30.50015+00', '2027-01-02T03:30:30Z_handbook_poll_003', '2027-01-02 03:30:30.455072+00', '2027-01-02 03:30:30.50015+00');
INSERT INTO public.job_runs OVERRIDING SYSTEM VALUE VALUES (7, 'sec_poll', 'sec', 'poll', 'completed', NULL, NULL, NULL, '{"raw_saved": 7, "rows_written": 6}', NULL, '2027-01-02 03:30:28.90771+00', '2027-01-02T03:30:28Z_sec_poll_001', '2027-01-02 03:30:28.705413+00', '2027-01-02 03:30:28.90771+00');
INSERT INTO public.job_runs OVERRIDING SYSTEM VALUE VALUES (13, 'finra_backfill', 'finra', 'backfill', 'completed', NULL, NULL, NULL, '{"raw_saved": 2, "rows_written": 4, "parquet_files_written": 2}', NULL, '2027-01-02 03:30:29.715536+00', '2027-01-02T03:30:29Z_finra_backfill_001', '2027-01-02 03:30:29.606812+00', '2027-01-02 03:30:29.715536+00');
INSERT INTO public.job_runs OVERRIDING SYSTEM VALUE VALUES (17, 'handbook_poll', 'handbook', 'poll', 'quarantined', NULL, NULL, NULL, '{"parsed": 2, "version": 1, "additions": 2, "raw_saved": 1, "quarantined": 1}', 'Cannot read ''broken.pdf'': it is damaged or not a PDF (Failed to load document (PDFium: Data format error).). Export or download it again. (quarantine fd821cddeff4)', '2027-01-02 03:30:30.302575+00', '2027-01-02T03:30:30Z_handbook_poll_001', '2027-01-02 03:30:30.131777+00', '2027-01-02 03:30:30.302575+00');
INSERT INTO public.macro_series VALUES ('TINY', 'Tiny', 'Daily, 7-Day', 'Percent', 'Not Seasonally Adjusted', 'These values are made up.', '2027-01-02 03:30:28.198853+00', 'fred', '2027-01-02T03:30:28Z_fred_poll_001', 'data/raw/fred/2027-01-02/series_info/TINY.json', 'd1297f8a49988bf9d58051db8f8903ed80a97bcc577aa71e1a7b081b05d98864', '2027-01-02 03:30:28.198853+00', '2027-01-02 03:30:28.238171+00', '2027-01-02 03:30:28.238171+00');
INSERT INTO public.macro_series_observations VALUES ('TINY', '2020-01-01', NULL, 'Daily, 7-Day', 'Percent', '2020-01-04 04:59:59.999999+00', 'fred', '2027-01-02T03:30:28Z_fred_poll_001', 'data/raw/fred/2027-01-02/series/TINY.json', 'b1897bf3f197c17d9689e0ab171913ff0082f2bf8e45e318b3b446d29cefa4dd', '2027-01-02 03:30:28.201085+00', '2027-01-02 03:30:28.238171+00', '2027-01-02 03:30:28.238171+00');
INSERT INTO public.macro_series_observations VALUES ('TINY', '2020-01-02', 5, 'Daily, 7-Day', 'Percent', '2027-01-02 03:30:28.550809+00', 'fred', '2027-01-02T03:30:28Z_fred_poll_003', 'data/raw/fred/2027-01-02/series/TINY.v3.json', 'b1897bf3f197c17d9689e0ab171913ff0082f2bf8e45e318b3b446d29cefa4dd', '2027-01-02 03:30:28.550809+00', '2027-01-02 03:30:28.238171+00', '2027-01-02 03:30:28.588009+00');
INSERT INTO public.macro_series_observations_history VALUES ('TINY', '2020-01-02', 5, 'Daily, 7-Day', 'Percent', '2020-01-04 04:59:59.999999+00', 'fred', '2027-01-02T03:30:28Z_fred_poll_001', 'data/raw/fred/2027-01-02/series/TINY.json', 'b1897bf3f197c17d9689e0ab171913ff0082f2bf8e45e318b3b446d29cefa4dd', '2027-01-02 03:30:28.201085+00', '2027-01-02 03:30:28.389731+00', '2027-01-02 03:30:28.389731+00', '2027-01-02 03:30:28.352429+00', '2027-01-02 03:30:28.352429+00', 'data/raw/fred/2027-01-02/series/TINY.v2.json');
INSERT INTO public.macro_series_observations_history VALUES ('TINY', '2020-01-02', 5.25, 'Daily, 7-Day', 'Percent', '2027-01-02 03:30:28.352429+00', 'fred', '2027-01-02T03:30:28Z_fred_poll_002', 'data/raw/fred/2027-01-02/series/TINY.v2.json', 'db2408e7a6c8c7164078d0ad3a8addec1f28bc6d2158b16f09cfc2983752e306', '2027-01-02 03:30:28.352429+00', '2027-01-02 03:30:28.588009+00', '2027-01-02 03:30:28.588009+00', '2027-01-02 03:30:28.550809+00', '2027-01-02 03:30:28.550809+00', 'data/raw/fred/2027-01-02/series/TINY.v3.json');
INSERT INTO public.macro_series_observations_history VALUES ('TINY', '2020-01-03', 6, 'Daily, 7-Day', 'Percent', '2020-02-04 04:59:59.999999+00', 'fred', '2027-01-02T03:30:28Z_fred_poll_002', 'data/raw/fred/2027-01-02/series/TINY.v2.json', 'db2408e7a6c8c7164078d0ad3a8addec1f28bc6d2158b16f09cfc2983752e306', '2027-01-02 03:30:28.352429+00', '2027-01-02 03:30:28.588009+00', '2027-01-02 03:30:28.588009+00', '2027-01-02 03:30:28.550809+00', '2027-01-02 03:30:28.550809+00', 'data/raw/fred/2027-01-02/series/TINY.v3.json');
INSERT INTO public.macro_series_vintages VALUES ('TINY', '2020-01-01', '2020-01-03', '9999-12-31', NULL, '2020-01-04 04:59:59.999999+00', 'fred', '2027-01-02T03:30:28Z_fred_poll_001', 'data/raw/fred/2027-01-02/vintages/TINY/1776-07-04_9999-12-31.json', 'd1d0c0a6e686470bc84aecf8378413802c5a0e00d099c2f5f48b8272f64653a2', '2027-01-02 03:30:28.204341+00', '2027-01-02 03:30:28.238171+00', '2027-01-02 03:30:28.238171+00');
INSERT INTO public.macro_series_vintages VALUES ('TINY', '2020-01-02', '2020-01-03', '2020-02-02', 5, '2020-01-04 04:59:59.999999+00', 'fred', '2027-01-02T03:30:28Z_fred_poll_002', 'data/raw/fred/2027-01-02/vintages/TINY/1776-07-04_9999-12-31.v2.json', '4af15f6228e673452d70d585477fb4707c9c3af57e22c1ceb1b289cdbec8b43b', '2027-01-02 03:30:28.355949+00', '2027-01-02 03:30:28.238171+00', '2027-01-02 03:30:28.389731+00');
INSERT INTO public.macro_series_vintages VALUES ('TINY', '2020-01-02', '2020-02-03', '2020-03-02', 5.25, '2020-02-04 04:59:59.999999+00', 'fred', '2027-01-02T03:30:28Z_fred_poll_003', 'data/raw/fred/2027-01-02/vintages/TINY/1776-07-04_9999-12-31.v3.json', '5ebc1df61f12414654883b1d2aa39fc372d6b5caadb22905881cc0ef7ee2b8ba', '2027-01-02 03:30:28.553607+00', '2027-01-02 03:30:28.389731+00', '2027-01-02 03:30:28.588009+00');
INSERT INTO public.macro_series_vintages VALUES ('TINY', '2020-01-03', '2020-02-03', '2020-03-02', 6, '2020-02-04 04:59:59.999999+00', 'fred', '2027-01-02T03:30:28Z_fred_poll_003', 'data/raw/fred/2027-01-02/vintages/TINY/1776-07-04_9999-12-31.v3.json', '5ebc1df61f12414654883b1d2aa39fc372d6b5caadb22905881cc0ef7ee2b8ba', '2027-01-02 03:30:28.553607+00', '2027-01-02 03:30:28.389731+00', '2027-01-02 03:30:28.588009+00');
INSERT INTO public.macro_series_vintages VALUES ('TINY', '2020-01-02', '2020-03-03', '9999-12-31', 5, '2020-03-04 04:59:59.999999+00', 'fred', '2027-01-02T03:30:28Z_fred_poll_003', 'data/raw/fred/2027-01-02/vintages/TINY/1776-07-04_9999-12-31.v3.json', '5ebc1df61f12414654883b1d2aa39fc372d6b5caadb22905881cc0ef7ee2b8ba', '2027-01-02 03:30:28.553607+00', '2027-01-02 03:30:28.588009+00', '2027-01-02 03:30:28.588009+00');
INSERT INTO public.macro_series_vintages_history VALUES ('TINY', '2020-01-02', '2020-01-03', '9999-12-31', 5, '2020-01-04 04:59:59.999999+00', 'fred', '2027-01-02T03:30:28Z_fred_poll_001', 'data/raw/fred/2027-01-02/vintages/TINY/1776-07-04_9999-12-31.json', 'd1d0c0a6e686470bc84aecf8378413802c5a0e00d099c2f5f48b8272f64653a2', '2027-01-02 03:30:28.204341+00', '2027-01-02 03:30:28.389731+00', '2027-01-02 03:30:28.389731+00', '2020-01-04 04:59:59.999999+00', '2027-01-02 03:30:28.355949+00', 'data/raw/fred/2027-01-02/vintages/TINY/1776-07-04_9999-12-31.v2.json');
INSERT INTO public.macro_series_vintages_history VALUES ('TINY', '2020-01-02', '2020-02-03', '9999-12-31', 5.25, '2020-02-04 04:59:59.999999+00', 'fred', '2027-01-02T03:30:28Z_fred_poll_002', 'data/raw/fred/2027-01-02/vintages/TINY/1776-07-04_9999-12-31.v2.json', '4af15f6228e673452d70d585477fb4707c9c3af57e22c1ceb1b289cdbec8b43b', '2027-01-02 03:30:28.355949+00', '2027-01-02 03:30:28.588009+00', '2027-01-02 03:30:28.588009+00', '2020-02-04 04:59:59.999999+00', '2027-01-02 03:30:28.553607+00', 'data/raw/fred/2027-01-02/vintages/TINY/1776-07-04_9999-12-31.v3.json');
INSERT INTO public.macro_series_vintages_history VALUES ('TINY', '2020-01-03', '2020-02-03', '9999-12-31', 6, '2020-02-04 04:59:59.999999+00', 'fred', '2027-01-02T03:30:28Z_fred_poll_002', 'data/raw/fred/2027-01-02/vintages/TINY/1776-07-04_9999-12-31.v2.json', '4af15f6228e673452d70d585477fb4707c9c3af57e22c1ceb1b289cdbec8b43b', '2027-01-02 03:30:28.355949+00', '2027-01-02 03:30:28.588009+00', '2027-01-02 03:30:28.588009+00', '2020-02-04 04:59:59.999999+00', '2027-01-02 03:30:28.553607+00', 'data/raw/fred/2027-01-02/vintages/TINY/1776-07-04_9999-12-31.v3.json');
INSERT INTO public.parquet_manifest VALUES ('data/parquet/market_bars_daily/trading_date=2026-03-04/part-000.parquet', 'market_bars_daily', '{2026-03-04}', '02d64969a57ef96b20f70f2662d95c11fb4019d4337985427fd9f32f166d57db', 2615, 1, '{data/raw/alpaca/2027-01-02/daily/BRK.B.json}', '2027-01-02T03:30:26Z_alpaca_backfill_001', '2027-01-02 03:30:27.688128+00', '2027-01-02 03:30:27.688128+00');
INSERT INTO public.parquet_manifest VALUES ('data/parquet/market_bars_intraday/trading_date=2026-03-03/symbol=BRK.B/part-000.parquet', 'market_bars_intraday', '{2026-03-03,BRK.B}', 'a110d39debff7d8c56e620016fc073ee7f31cf14884a967d9a9fbbfb074ad643', 2462, 1, '{data/raw/alpaca/2027-01-02/intraday/1Min/BRK.B.json}', '2027-01-02T03:30:26Z_alpaca_backfill_001', '2027-01-02 03:30:27.688128+00', '2027-01-02 03:30:27.688128+00');
INSERT INTO public.parquet_manifest VALUES ('data/parquet/market_bars_daily_history/trading_date=2026-03-03/part-000.parquet', 'market_bars_daily', '{2026-03-03}', '4dc084286a3fe12bc682c8fafef68ef833dec43eed715f0d4272f328267e07fb', 3252, 2, '{data/raw/alpaca/2027-01-02/daily/BRK.B.json,data/raw/alpaca/2027-01-02/daily/BRK.B.v2.json}', '2027-01-02T03:30:27Z_alpaca_backfill_002', '2027-01-02 03:30:27.847722+00', '2027-01-02 03:30:28.032318+00');
INSERT INTO public.parquet_manifest VALUES ('data/parquet/market_bars_daily/trading_date=2026-03-03/part-000.parquet', 'market_bars_daily', '{2026-03-03}', '8b193d26fc306eaee8b000b2bc5a0a0d9aed20cc0168bdf9e7eef3b4acdfd90d', 2618, 1, '{data/raw/alpaca/2027-01-02/daily/BRK.B.v3.json}', '2027-01-02T03:30:27Z_alpaca_backfill_002', '2027-01-02 03:30:27.688128+00', '2027-01-02 03:30:28.032318+00');
INSERT INTO public.parquet_manifest VALUES ('data/parquet/fred/series_id=TINY/part-000.parquet', 'macro_series_observations', '{TINY}', '7bd164a320c86e49ea7b788c34564f833ac38687d51c34de84798c8f608f1ecc', 1803, 2, '{data/raw/fred/2027-01-02/series/TINY.json,data/raw/fred/2027-01-02/series/TINY.v3.json}', '2027-01-02T03:30:28Z_fred_poll_003', '2027-01-02 03:30:28.238171+00', '2027-01-02 03:30:28.588009+00');
INSERT INTO public.parquet_manifest VALUES ('data/parquet/finra_short_volume/trade_date=2026-03-04/part-000.parquet', 'short_sale_volume_daily', '{2026-03-04}', '374b10587199dcbd28647ab264b16d1eaaafd1663f53a65e7a607d44d5c4ed0d', 2148, 1, '{data/raw/finra/2027-01-02/short_volume/2026-03-04.txt}', '2027-01-02T03:30:29Z_finra_backfill_001', '2027-01-02 03:30:29.682849+00', '2027-01-02 03:30:29.682849+00');
INSERT INTO public.parquet_manifest VALUES ('data/parquet/finra_short_volume/trade_date=2026-03-03/part-000.parquet', 'short_sale_volume_daily', '{2026-03-03}', 'dd6ec6ccd49e90cc402de9b4e279a3634bbbcd5a53f0424774a38435f5b6bc2e', 2258, 3, '{data/raw/finra/2027-01-02/short_volume/2026-03-03.txt,data/raw/finra/2027-01-02/short_volume/2026-03-03.v3.txt}', '2027-01-02T03:30:29Z_finra_backfill_003', '2027-01-02 03:30:29.682849+00', '2027-01-02 03:30:29.928905+00');
INSERT INTO public.quarantine VALUES ('dc7ca30ad7dc', 'finra', 'open', 'data/raw/finra/2027-01-02/short_volume/2026-03-04.v2.txt', 'short_volume/2026-03-04.txt', 'data/quarantine/finra/dc7ca30ad7dc/2026-03-04.v2.txt', '4d9ad2db6f84d02962fb050c0064cdf3369a37f0247dd4673ced59efddedf928', 'It is an HTML or XML page, not a FINRA file. Fetch it again.', '{}', '2027-01-02T03:30:30Z_finra_backfill_001', '2027-01-02 03:30:30.064746+00', '2027-01-02 03:30:30.064746+00');
INSERT INTO public.quarantine VALUES ('fd821cddeff4', 'handbook', 'open', 'data/raw/handbook/2027-01-02/pages/00000001-cde3de352ec9.pack#0', '07e1e845732d27e3cd2f7b79', 'data/quarantine/handbook/fd821cddeff4/00000001-cde3de352ec9.pack_0', '38178a20b470cfd18299fb1593dd4ba706f1a83321dac051d01086efd8b7a96f', 'Cannot read ''broken.pdf'': it is damaged or not a PDF (Failed to load document (PDFium: Data format error).). Export or download it again.', '{"document":"broken.pdf"}', '2027-01-02T03:30:30Z_handbook_poll_001', '2027-01-02 03:30:30.287738+00', '2027-01-02 03:30:30.287738+00');
INSERT INTO public.rara_schema_version VALUES ('0011');
INSERT INTO public.rate_limits VALUES ('alpaca', '2027-01-02 03:30:28.008243+00');
INSERT INTO public.rate_limits VALUES ('fred', '2027-01-02 03:30:28.55272+00');
INSERT INTO public.rate_limits VALUES ('sec', '2027-01-02 03:30:29.420863+00');
INSERT INTO public.rate_limits VALUES ('finra', '2027-01-02 03:30:30.048768+00');
INSERT INTO public.raw_objects VALUES ('alpaca', 1, 'daily/BRK.B.json', 1, 'data/raw/alpaca/2027-01-02/daily/BRK.B.json', '3fa19a17e21f223b83ecc1899f603ce517e85967344b03d746fd5ec09fc3c9c1', 203, 'alpaca_daily_bars', '2026-03-04', '2027-01-02 03:30:27.621946+00', '{"format_version":1,"run_id":"2027-01-02T03:30:26Z_alpaca_backfill_001","job_name":"alpaca_backfill","source":"alpaca","source_url":"http://127.0.0.1:44723/v2/stocks/BRK.B/bars?timeframe=1Day&start=2026-03-03T05%3A00%3A00Z&end=2026-03-05T04%3A59%3A59Z&limit=10000&feed=sip&adjustment=raw&asof=2027-01-01","http_status":200,"fetched_at":"2027-01-02T03:30:27.621946Z","content_type":"application/json","payload_bytes":203,"sha256":"3fa19a17e21f223b83ecc1899f603ce517e85967344b03d746fd5ec09fc3c9c1","mode":"backfill","source_identifier":{"symbol":"BRK.B","symbols":["BRK.B"],"timeframe":"1D","feed":"sip","asof":"2027-01-01","start":"2026-03-03","end":"2026-03-04","adjustment":"raw"},"parser_hint":{"object_type":"alpaca_daily_bars","page":1,"has_next":false,"asof":"2027-01-01","whole":[{"symbols":["BRK.B"],"first":"2026-03-03","last":"2026-03-04"}],"holidays":[]},"raw_path":"data/raw/alpaca/2027-01-02/daily/BRK.B.json","object_key":"daily/BRK.B.json","version":1,"previous_sha256":null,"sequence":1,"logical_date":"2026-03-04","replace":false,"parent":null,"parts":{},"checkpoints":[{"stream":"bars/1D/sip","entities":["BRK.B"],"first_date":"2026-03-03","last_date":"2026-03-04"},{"stream":"asof","entities":["BRK.B"],"first_date":"2027-01-01","last_date":"2027-01-01"}]}', 'loaded', 1, 0, '2027-01-02T03:30:26Z_alpaca_backfill_001', '2027-01-02 03:30:27.635733+00', '2027-01-02 03:30:27.688128+00');
INSERT INTO public.raw_objects VALUES ('alpaca', 2, 'intraday/1Min/BRK.B.json', 1, 'data/raw/alpaca/2027-01-02/intraday/1Min/BRK.B.json', 'a09bb52bb48af1792eec4237d72aa212ffd00e56b599188d978742bf84a9dbcc', 126, 'alpaca_intraday_bars', '2026-03-04', '2027-01-02 03:30:27.62246+00', '{"format_version":1,"run_id":"2027-01-02T03:30:26Z_alpaca_backfill_001","job_name":"alpaca_backfill","source":"alpaca","source_url":"http://127.0.0.1:44723/v2/stocks/BRK.B/bars?timeframe=1Min&start=2026-03-03T05%3A00%3A00Z&end=2026-03-05T04%3A59%3A59Z&limit=10000&feed=sip&adjustment=raw&asof=2027-01-01","http_status":200,"fetched_at":"2027-01-02T03:30:27.622460Z","content_type":"application/json","payload_bytes":126,"sha256":"a09bb52bb48af1792eec4237d72aa212ffd00e56b599188d978742bf84a9dbcc","mode":"backfill","source_identifier":{"symbol":"BRK.B","symbols":["BRK.B"],"timeframe":"1Min","feed":"sip","asof":"2027-01-01","start":"2026-03-03","end":"2026-03-04","adjustment":"raw"},"parser_hint":{"object_type":"alpaca_intraday_bars","page":1,"has_next":false,"asof":"2027-01-01","whole":[{"symbols":["BRK.B"],"first":"2026-03-03","last":"2026-03-04"}],"holidays":[]},"raw_path":"data/raw/alpaca/2027-01-02/intraday/1Min/BRK.B.json","object_key":"intraday/1Min/BRK.B.json","version":1,"previous_sha256":null,"sequence":2,"logical_date":"2026-03-04","replace":false,"parent":null,"parts":{},"checkpoints":[{"stream":"bars/1Min/sip","entities":["BRK.B"],"first_date":"2026-03-03","last_date":"2026-03-04"},{"stream":"asof","entities":["BRK.B"],"first_date":"2027-01-01","last_date":"2027-01-01"}]}', 'loaded', 1, 0, '2027-01-02T03:30:26Z_alpaca_backfill_001', '2027-01-02 03:30:27.635733+00', '2027-01-02 03:30:27.688128+00');
INSERT INTO public.raw_objects VALUES ('alpaca', 3, 'corporate_actions/BRK.B_from_2025.json', 1, 'data/raw/alpaca/2027-01-02/corporate_actions/BRK.B_from_2025.json', 'ebd4171395bb9898b8fee87cd54214249cfb7904eda059516c7e63793a3dfd55', 50, 'alpaca_corporate_actions', '2026-03-04', '2027-01-02 03:30:27.648974+00', '{"format_version":1,"run_id":"2027-01-02T03:30:26Z_alpaca_backfill_001","job_name":"alpaca_backfill","source":"alpaca","source_url":"http://127.0.0.1:44723/v1/corporate-actions?symbols=BRK.B&types=forward_split%2Creverse_split%2Ccash_dividend%2Cstock_dividend%2Cname_change&start=2025-01-01&end=2028-12-31&limit=1000","http_status":200,"fetched_at":"2027-01-02T03:30:27.648974Z","content_type":"application/json","payload_bytes":50,"sha256":"ebd4171395bb9898b8fee87cd54214249cfb7904eda059516c7e63793a3dfd55","mode":"backfill","source_identifier":{"symbols":["BRK.B"],"first_year":2025,"last_year":2028},"parser_hint":{"object_type":"alpaca_corporate_actions"},"raw_path":"data/raw/alpaca/2027-01-02/corporate_actions/BRK.B_from_2025.json","object_key":"corporate_actions/BRK.B_from_2025.json","version":1,"previous_sha256":null,"sequence":3,"logical_date":"2026-03-04","replace":false,"parent":null,"parts":{},"checkpoints":[{"stream":"corporate_actions","entities":["BRK.B"],"first_date":"2025-01-01","last_date":"2026-12-31"}]}', 'loaded', 1, 0, '2027-01-02T03:30:26Z_alpaca_backfill_001', '2027-01-02 03:30:27.649581+00', '2027-01-02 03:30:27.688128+00');
INSERT INTO public.raw_objects VALUES ('alpaca', 4, 'daily/BRK.B.json', 2, 'data/raw/alpaca/2027-01-02/daily/BRK.B.v2.json', '1b1917ba18da21eecac6379cd1029378140a68c0e6047174477284a2992b94c1', 203, 'alpaca_daily_bars', '2026-03-04', '2027-01-02 03:30:27.8105+00', '{"format_version":1,"run_id":"2027-01-02T03:30:27Z_alpaca_backfill_001","job_name":"alpaca_backfill","source":"alpaca","source_url":"http://127.0.0.1:44723/v2/stocks/BRK.B/bars?timeframe=1Day&start=2026-03-03T05%3A00%3A00Z&end=2026-03-05T04%3A59%3A59Z&limit=10000&feed=sip&adjustment=raw&asof=2027-01-01","http_status":200,"fetched_at":"2027-01-02T03:30:27.810500Z","content_type":"application/json","payload_bytes":203,"sha256":"1b1917ba18da21eecac6379cd1029378140a68c0e6047174477284a2992b94c1","mode":"backfill","source_identifier":{"symbol":"BRK.B","symbols":["BRK.B"],"timeframe":"1D","feed":"sip","asof":"2027-01-01","start":"2026-03-03","end":"2026-03-04","adjustment":"raw"},"parser_hint":{"object_type":"alpaca_daily_bars","page":1,"has_next":false,"asof":"2027-01-01","whole":[{"symbols":["BRK.B"],"first":"2026-03-03","last":"2026-03-04"}],"holidays":[]},"raw_path":"data/raw/alpaca/2027-01-02/daily/BRK.B.v2.json","object_key":"daily/BRK.B.json","version":2,"previous_sha256":"3fa19a17e21f223b83ecc1899f603ce517e85967344b03d746fd5ec09fc3c9c1","sequence":4,"logical_date":"2026-03-04","replace":false,"parent":null,"parts":{},"checkpoints":[{"stream":"bars/1D/sip","entities":["BRK.B"],"first_date":"2026-03-03","last_date":"2026-03-04"},{"stream":"asof","entities":["BRK.B"],"first_date":"2027-01-01","last_date":"2027-01-01"}]}', 'loaded', 1, 1, '2027-01-02T03:30:27Z_alpaca_backfill_001', '2027-01-02 03:30:27.815345+00', '2027-01-02 03:30:27.847722+00');
INSERT INTO public.raw_objects VALUES ('alpaca', 5, 'corporate_actions/BRK.B_from_2025.json', 2, 'data/raw/alpaca/2027-01-02/corporate_actions/BRK.B_from_2025.v2.json', '939c34a256a7ac6cd6dabe043d2ae849bfbe77e7f8f1c146927125c646cc6a7c', 185, 'alpaca_corporate_actions', '2026-03-04', '2027-01-02 03:30:27.825119+00', '{"format_version":1,"run_id":"2027-01-02T03:30:27Z_alpaca_backfill_001","job_name":"alpaca_backfill","source":"alpaca","source_url":"http://127.0.0.1:44723/v1/corporate-actions?symbols=BRK.B&types=forward_split%2Creverse_split%2Ccash_dividend%2Cstock_dividend%2Cname_change&start=2025-01-01&end=2028-12-31&limit=1000","http_status":200,"fetched_at":"2027-01-02T03:30:27.825119Z","content_type":"application/json","payload_bytes":185,"sha256":"939c34a256a7ac6cd6dabe043d2ae849bfbe77e7f8f1c146927125c646cc6a7c","mode":"backfill","source_identifier":{"symbols":["BRK.B"],"first_year":2025,"last_year":2028},"parser_hint":{"object_type":"alpaca_corporate_actions"},"raw_path":"data/raw/alpaca/2027-01-02/corporate_actions/BRK.B_from_2025.v2.json","object_key":"corporate_actions/BRK.B_from_2025.json","version":2,"previous_sha256":"ebd4171395bb9898b8fee87cd54214249cfb7904eda059516c7e63793a3dfd55","sequence":5,"logical_date":"2026-03-04","replace":false,"parent":null,"parts":{},"checkpoints":[{"stream":"corporate_actions","entities":["BRK.B"],"first_date":"2025-01-01","last_date":"2026-12-31"}]}', 'loaded', 1, 0, '2027-01-02T03:30:27Z_alpaca_backfill_001', '2027-01-02 03:30:27.825648+00', '2027-01-02 03:30:27.847722+00');
INSERT INTO public.raw_objects VALUES ('alpaca', 6, 'daily/BRK.B.json', 3, 'data/raw/alpaca/2027-01-02/daily/BRK.B.v3.json', '3fa19a17e21f223b83ecc1899f603ce517e85967344b03d746fd5ec09fc3c9c1', 203, 'alpaca_daily_bars', '2026-03-04', '2027-01-02 03:30:27.993354+00', '{"format_version":1,"run_id":"2027-01-02T03:30:27Z_alpaca_backfill_002","job_name":"alpaca_backfill","source":"alpaca","source_url":"http://127.0.0.1:44723/v2/stocks/BRK.B/bars?timeframe=1Day&start=2026-03-03T05%3A00%3A00Z&end=2026-03-05T04%3A59%3A59Z&limit=10000&feed=sip&adjustment=raw&asof=2027-01-01","http_status":200,"fetched_at":"2027-01-02T03:30:27.993354Z","content_type":"application/json","payload_bytes":203,"sha256":"3fa19a17e21f223b83ecc1899f603ce517e85967344b03d746fd5ec09fc3c9c1","mode":"backfill","source_identifier":{"symbol":"BRK.B","symbols":["BRK.B"],"timeframe":"1D","feed":"sip","asof":"2027-01-01","start":"2026-03-03","end":"2026-03-04","adjustment":"raw"},"parser_hint":{"object_type":"alpaca_daily_bars","page":1,"has_next":false,"asof":"2027-01-01","whole":[{"symbols":["BRK.B"],"first":"2026-03-03","last":"2026-03-04"}],"holidays":[]},"raw_path":"data/raw/alpaca/2027-01-02/daily/BRK.B.v3.json","object_key":"daily/BRK.B.json","version":3,"previous_sha256":"1b1917ba18da21eecac6379cd1029378140a68c0e6047174477284a2992b94c1","sequence":6,"logical_date":"2026-03-04","replace":false,"parent":null,"parts":{},"checkpoints":[{"stream":"bars/1D/sip","entities":["BRK.B"],"first_date":"2026-03-03","last_date":"2026-03-04"},{"stream":"asof","entities":["BRK.B"],"first_date":"2027-01-01","last_date":"2027-01-01"}]}', 'loaded', 1, 1, '2027-01-02T03:30:27Z_alpaca_backfill_002', '2027-01-02 03:30:28.000087+00', '2027-01-02 03:30:28.032318+00');
INSERT INTO public.raw_objects VALUES ('alpaca', 7, 'corporate_actions/BRK.B_from_2025.json', 3, 'data/raw/alpaca/2027-01-02/corporate_actions/BRK.B_from_2025.v3.json', 'ebd4171395bb9898b8fee87cd54214249cfb7904eda059516c7e63793a3dfd55', 50, 'alpaca_corporate_actions', '2026-03-04', '2027-01-02 03:30:28.009813+00', '{"format_version":1,"run_id":"2027-01-02T03:30:27Z_alpaca_backfill_002","job_name":"alpaca_backfill","source":"alpaca","source_url":"http://127.0.0.1:44723/v1/corporate-actions?symbols=BRK.B&types=forward_split%2Creverse_split%2Ccash_dividend%2Cstock_dividend%2Cname_change&start=2025-01-01&end=2028-12-31&limit=1000","http_status":200,"fetched_at":"2027-01-02T03:30:28.009813Z","content_type":"application/json","payload_bytes":50,"sha256":"ebd4171395bb9898b8fee87cd54214249cfb7904eda059516c7e63793a3dfd55","mode":"backfill","source_identifier":{"symbols":["BRK.B"],"first_year":2025,"last_year":2028},"parser_hint":{"object_type":"alpaca_corporate_actions"},"raw_path":"data/raw/alpaca/2027-01-02/corporate_actions/BRK.B_from_2025.v3.json","object_key":"corporate_actions/BRK.B_from_2025.json","version":3,"previous_sha256":"939c34a256a7ac6cd6dabe043d2ae849bfbe77e7f8f1c146927125c646cc6a7c","sequence":7,"logical_date":"2026-03-04","replace":false,"parent":null,"parts":{},"checkpoints":[{"stream":"corporate_actions","entities":["BRK.B"],"first_date":"2025-01-01","last_date":"2026-12-31"}]}', 'loaded', 1, 1, '2027-01-02T03:30:27Z_alpaca_backfill_002', '2027-01-02 03:30:28.010317+00', '2027-01-02 03:30:28.032318+00');
INSERT INTO public.raw_objects VALUES ('fred', 1, 'series_info/TINY.json', 1, 'data/raw/fred/2027-01-02/series_info/TINY.json', 'd1297f8a49988bf9d58051db8f8903ed80a97bcc577aa71e1a7b081b05d98864', 486, 'fred_series_info', '2027-01-01', '2027-01-02 03:30:28.198853+00', '{"format_version":1,"run_id":"2027-01-02T03:30:28Z_fred_poll_001","job_name":"fred_poll","source":"fred","source_url":"http://127.0.0.1:37139/fred/series?series_id=TINY&file_type=json","http_status":200,"fetched_at":"2027-01-02T03:30:28.198853Z","content_type":"application/json; charset=UTF-8","payload_bytes":486,"sha256":"d1297f8a49988bf9d58051db8f8903ed80a97bcc577aa71e1a7b081b05d98864","mode":"poll","source_identifier":{"series_id":"TINY"},"parser_hint":{"object_type":"fred_series_info"},"raw_path":"data/raw/fred/2027-01-02/series_info/TINY.json","object_key":"series_info/TINY.json","version":1,"previous_sha256":null,"sequence":1,"logical_date":"2027-01-01","replace":false,"parent":null,"parts":{},"checkpoints":[]}', 'loaded', 1, 0, '2027-01-02T03:30:28Z_fred_poll_001', '2027-01-02 03:30:28.204804+00', '2027-01-02 03:30:28.238171+00');
INSERT INTO public.raw_objects VALUES ('fred', 2, 'vintage_dates/TINY.json', 1, 'data/raw/fred/2027-01-02/vintage_dates/TINY.json', '8d91c62e96357d7a0a86c4d16384c22c14a48e2446843648d4a0aaa140c815c6', 170, 'fred_series_part', '2027-01-01', '2027-01-02 03:30:28.202761+00', '{"format_version":1,"run_id":"2027-01-02T03:30:28Z_fred_poll_001","job_name":"fred_poll","source":"fred","source_url":"http://127.0.0.1:37139/fred/series/vintagedates?series_id=TINY&file_type=json","http_status":200,"fetched_at":"2027-01-02T03:30:28.202761Z","content_type":"application/json; charset=UTF-8","payload_bytes":170,"sha256":"8d91c62e96357d7a0a86c4d16384c22c14a48e2446843648d4a0aaa140c815c6","mode":"poll","source_identifier":{"series_id":"TINY"},"parser_hint":{"object_type":"fred_series_part","last_updated":"2020-01-03 07:55:01-06"},"raw_path":"data/raw/fred/2027-01-02/vintage_dates/TINY.json","object_key":"vintage_dates/TINY.json","version":1,"previous_sha256":null,"sequence":2,"logical_date":"2027-01-01","replace":false,"parent":null,"parts":{},"checkpoints":[]}', 'loaded', 1, 0, '2027-01-02T03:30:28Z_fred_poll_001', '2027-01-02 03:30:28.204804+00', '2027-01-02 03:30:28.238171+00');
INSERT INTO public.raw_objects VALUES ('fred', 3, 'vintages/TINY/1776-07-04_9999-12-31.json', 1, 'data/raw/fred/2027-01-02/vintages/TINY/1776-07-04_9999-12-31.json', 'd1d0c0a6e686470bc84aecf8378413802c5a0e00d099c2f5f48b8272f64653a2', 458, 'fred_series_part', '2027-01-01', '2027-01-02 03:30:28.204341+00', '{"format_version":1,"run_id":"2027-01-02T03:30:28Z_fred_poll_001","job_name":"fred_poll","source":"fred","source_url":"http://127.0.0.1:37139/fred/series/observations?series_id=TINY&file_type=json&realtime_start=1776-07-04&realtime_end=9999-12-31","http_status":200,"fetched_at":"2027-01-02T03:30:28.204341Z","content_type":"application/json; charset=UTF-8","payload_bytes":458,"sha256":"d1d0c0a6e686470bc84aecf8378413802c5a0e00d099c2f5f48b8272f64653a2","mode":"poll","source_identifier":{"series_id":"TINY"},"parser_hint":{"object_type":"fred_series_part","last_updated":"2020-01-03 07:55:01-06"},"raw_path":"data/raw/fred/2027-01-02/vintages/TINY/1776-07-04_9999-12-31.json","object_key":"vintages/TINY/1776-07-04_9999-12-31.json","version":1,"previous_sha256":null,"sequence":3,"logical_date":"2027-01-01","replace":false,"parent":null,"parts":{},"checkpoints":[]}', 'loaded', 1, 0, '2027-01-02T03:30:28Z_fred_poll_001', '2027-01-02 03:30:28.204804+00', '2027-01-02 03:30:28.238171+00');
INSERT INTO public.raw_objects VALUES ('fred', 4, 'series/TINY.json', 1, 'data/raw/fred/2027-01-02/series/TINY.json', 'b1897bf3f197c17d9689e0ab171913ff0082f2bf8e45e318b3b446d29cefa4dd', 458, 'fred_series', '2027-01-01', '2027-01-02 03:30:28.201085+00', '{"format_version":1,"run_id":"2027-01-02T03:30:28Z_fred_poll_001","job_name":"fred_poll","source":"fred","source_url":"http://127.0.0.1:37139/fred/series/observations?series_id=TINY&file_type=json","http_status":200,"fetched_at":"2027-01-02T03:30:28.201085Z","content_type":"application/json; charset=UTF-8","payload_bytes":458,"sha256":"b1897bf3f197c17d9689e0ab171913ff0082f2bf8e45e318b3b446d29cefa4dd","mode":"poll","source_identifier":{"series_id":"TINY"},"parser_hint":{"object_type":"fred_series","last_updated":"2020-01-03 07:55:01-06","observation_start":"0001-01-01","later_pages":[],"windows":[{"first":"1776-07-04","last":"9999-12-31","vintages":1,"pages":["vintages/TINY/1776-07-04_9999-12-31.json"]}]},"raw_path":"data/raw/fred/2027-01-02/series/TINY.json","object_key":"series/TINY.json","version":1,"previous_sha256":null,"sequence":4,"logical_date":"2027-01-01","replace":false,"parent":null,"parts":{"series_info/TINY.json":{"raw_path":"data/raw/fred/2027-01-02/series_info/TINY.json","sha256":"d1297f8a49988bf9d58051db8f8903ed80a97bcc577aa71e1a7b081b05d98864","run_id":"2027-01-02T03:30:28Z_fred_poll_001","fetched_at":"2027-01-02T03:30:28.198853Z"},"vintage_dates/TINY.json":{"raw_path":"data/raw/fred/2027-01-02/vintage_dates/TINY.json","sha256":"8d91c62e96357d7a0a86c4d16384c22c14a48e2446843648d4a0aaa140c815c6","run_id":"2027-01-02T03:30:28Z_fred_poll_001","fetched_at":"2027-01-02T03:30:28.202761Z"},"vintages/TINY/1776-07-04_9999-12-31.json":{"raw_path":"data/raw/fred/2027-01-02/vintages/TINY/1776-07-04_9999-12-31.json","sha256":"d1d0c0a6e686470bc84aecf8378413802c5a0e00d099c2f5f48b8272f64653a2","run_id":"2027-01-02T03:30:28Z_fred_poll_001","fetched_at":"2027-01-02T03:30:28.204341Z"}},"checkpoints":[{"stream":"series","entities":["TINY"],"first_date":"2027-01-01","last_date":"2027-01-01","cursor":"2020-01-03 07:55:01-06"}]}', 'loaded', 1, 0, '2027-01-02T03:30:28Z_fred_poll_001', '2027-01-02 03:30:28.204804+00', '2027-01-02 03:30:28.238171+00');
INSERT INTO public.raw_objects VALUES ('fred', 5, 'series_info/TINY.json', 2, 'data/raw/fred/2027-01-02/series_info/TINY.v2.json', 'f5618f630806fa475669fe8973e4e99c2f5451286f1e1b3263cca9f0839bc2cf', 486, 'fred_series_info', '2027-01-01', '2027-01-02 03:30:28.349176+00', '{"format_version":1,"run_id":"2027-01-02T03:30:28Z_fred_poll_002","job_name":"fred_poll","source":"fred","source_url":"http://127.0.0.1:37139/fred/series?series_id=TINY&file_type=json","http_status":200,"fetched_at":"2027-01-02T03:30:28.349176Z","content_type":"application/json; charset=UTF-8","payload_bytes":486,"sha256":"f5618f630806fa475669fe8973e4e99c2f5451286f1e1b3263cca9f0839bc2cf","mode":"poll","source_identifier":{"series_id":"TINY"},"parser_hint":{"object_type":"fred_series_info"},"raw_path":"data/raw/fred/2027-01-02/series_info/TINY.v2.json","object_key":"series_info/TINY.json","version":2,"previous_sha256":"d1297f8a49988bf9d58051db8f8903ed80a97bcc577aa71e1a7b081b05d98864","sequence":5,"logical_date":"2027-01-01","replace":false,"parent":null,"parts":{},"checkpoints":[]}', 'loaded', 1, 0, '2027-01-02T03:30:28Z_fred_poll_002', '2027-01-02 03:30:28.356373+00', '2027-01-02 03:30:28.389731+00');
INSERT INTO public.raw_objects VALUES ('fred', 6, 'vintage_dates/TINY.json', 2, 'data/raw/fred/2027-01-02/vintage_dates/TINY.v2.json', '9c542d143a6f3d23cc5a4f76972b2aeb61f64ed76a6dd3aa2a53ffd7f2927be7', 183, 'fred_series_part', '2027-01-01', '2027-01-02 03:30:28.354244+00', '{"format_version":1,"run_id":"2027-01-02T03:30:28Z_fred_poll_002","job_name":"fred_poll","source":"fred","source_url":"http://127.0.0.1:37139/fred/series/vintagedates?series_id=TINY&file_type=json","http_status":200,"fetched_at":"2027-01-02T03:30:28.354244Z","content_type":"application/json; charset=UTF-8","payload_bytes":183,"sha256":"9c542d143a6f3d23cc5a4f76972b2aeb61f64ed76a6dd3aa2a53ffd7f2927be7","mode":"poll","source_identifier":{"series_id":"TINY"},"parser_hint":{"object_type":"fred_series_part","last_updated":"2020-02-03 07:55:01-06"},"raw_path":"data/raw/fred/2027-01-02/vintage_dates/TINY.v2.json","object_key":"vintage_dates/TINY.json","version":2,"previous_sha256":"8d91c62e96357d7a0a86c4d16384c22c14a48e2446843648d4a0aaa140c815c6","sequence":6,"logical_date":"2027-01-01","replace":false,"parent":null,"parts":{},"checkpoints":[]}', 'loaded', 1, 0, '2027-01-02T03:30:28Z_fred_poll_002', '2027-01-02 03:30:28.356373+00', '2027-01-02 03:30:28.389731+00');
INSERT INTO public.raw_objects VALUES ('fred', 7, 'vintages/TINY/1776-07-04_9999-12-31.json', 2, 'data/raw/fred/2027-01-02/vintages/TINY/1776-07-04_9999-12-31.v2.json', '4af15f6228e673452d70d585477fb4707c9c3af57e22c1ceb1b289cdbec8b43b', 645, 'fred_series_part', '2027-01-01', '2027-01-02 03:30:28.355949+00', '{"format_version":1,"run_id":"2027-01-02T03:30:28Z_fred_poll_002","job_name":"fred_poll","source":"fred","source_url":"http://127.0.0.1:37139/fred/series/observations?series_id=TINY&file_type=json&realtime_start=1776-07-04&realtime_end=9999-12-31","http_status":200,"fetched_at":"2027-01-02T03:30:28.355949Z","content_type":"application/json; charset=UTF-8","payload_bytes":645,"sha256":"4af15f6228e673452d70d585477fb4707c9c3af57e22c1ceb1b289cdbec8b43b","mode":"poll","source_identifier":{"series_id":"TINY"},"parser_hint":{"object_type":"fred_series_part","last_updated":"2020-02-03 07:55:01-06"},"raw_path":"data/raw/fred/2027-01-02/vintages/TINY/1776-07-04_9999-12-31.v2.json","object_key":"vintages/TINY/1776-07-04_9999-12-31.json","version":2,"previous_sha256":"d1d0c0a6e686470bc84aecf8378413802c5a0e00d099c2f5f48b8272f64653a2","sequence":7,"logical_date":"2027-01-01","replace":false,"parent":null,"parts":{},"checkpoints":[]}', 'loaded', 1, 1, '2027-01-02T03:30:28Z_fred_poll_002', '2027-01-02 03:30:28.356373+00', '2027-01-02 03:30:28.389731+00');
INSERT INTO public.raw_objects VALUES ('fred', 8, 'series/TINY.json', 2, 'data/raw/fred/2027-01-02/series/TINY.v2.json', 'db2408e7a6c8c7164078d0ad3a8addec1f28bc6d2158b16f09cfc2983752e306', 553, 'fred_series', '2027-01-01', '2027-01-02 03:30:28.352429+00', '{"format_version":1,"run_id":"2027-01-02T03:30:28Z_fred_poll_002","job_name":"fred_poll","source":"fred","source_url":"http://127.0.0.1:37139/fred/series/observations?series_id=TINY&file_type=json","http_status":200,"fetched_at":"2027-01-02T03:30:28.352429Z","content_type":"application/json; charset=UTF-8","payload_bytes":553,"sha256":"db2408e7a6c8c7164078d0ad3a8addec1f28bc6d2158b16f09cfc2983752e306","mode":"poll","source_identifier":{"series_id":"TINY"},"parser_hint":{"object_type":"fred_series","last_updated":"2020-02-03 07:55:01-06","observation_start":"0001-01-01","later_pages":[],"windows":[{"first":"1776-07-04","last":"9999-12-31","vintages":2,"pages":["vintages/TINY/1776-07-04_9999-12-31.json"]}]},"raw_path":"data/raw/fred/2027-01-02/series/TINY.v2.json","object_key":"series/TINY.json","version":2,"previous_sha256":"b1897bf3f197c17d9689e0ab171913ff0082f2bf8e45e318b3b446d29cefa4dd","sequence":8,"logical_date":"2027-01-01","replace":false,"parent":null,"parts":{"series_info/TINY.json":{"raw_path":"data/raw/fred/2027-01-02/series_info/TINY.v2.json","sha256":"f5618f630806fa475669fe8973e4e99c2f5451286f1e1b3263cca9f0839bc2cf","run_id":"2027-01-02T03:30:28Z_fred_poll_002","fetched_at":"2027-01-02T03:30:28.349176Z"},"vintage_dates/TINY.json":{"raw_path":"data/raw/fred/2027-01-02/vintage_dates/TINY.v2.json","sha256":"9c542d143a6f3d23cc5a4f76972b2aeb61f64ed76a6dd3aa2a53ffd7f2927be7","run_id":"2027-01-02T03:30:28Z_fred_poll_002","fetched_at":"2027-01-02T03:30:28.354244Z"},"vintages/TINY/1776-07-04_9999-12-31.json":{"raw_path":"data/raw/fred/2027-01-02/vintages/TINY/1776-07-04_9999-12-31.v2.json","sha256":"4af15f6228e673452d70d585477fb4707c9c3af57e22c1ceb1b289cdbec8b43b","run_id":"2027-01-02T03:30:28Z_fred_poll_002","fetched_at":"2027-01-02T03:30:28.355949Z"}},"checkpoints":[{"stream":"series","entities":["TINY"],"first_date":"2027-01-01","last_date":"2027-01-01","cursor":"2020-02-03 07:55:01-06"}]}', 'loaded', 1, 1, '2027-01-02T03:30:28Z_fred_poll_002', '2027-01-02 03:30:28.356373+00', '2027-01-02 03:30:28.389731+00');
INSERT INTO public.raw_objects VALUES ('fred', 9, 'series_info/TINY.json', 3, 'data/raw/fred/2027-01-02/series_info/TINY.v3.json', '9ec00300b767342d4305c808b40c013597987b347afe702777c525c091799aa4', 486, 'fred_series_info', '2027-01-01', '2027-01-02 03:30:28.549061+00', '{"format_version":1,"run_id":"2027-01-02T03:30:28Z_fred_poll_003","job_name":"fred_poll","source":"fred","source_url":"http://127.0.0.1:37139/fred/series?series_id=TINY&file_type=json","http_status":200,"fetched_at":"2027-01-02T03:30:28.549061Z","content_type":"application/json; charset=UTF-8","payload_bytes":486,"sha256":"9ec00300b767342d4305c808b40c013597987b347afe702777c525c091799aa4","mode":"poll","source_identifier":{"series_id":"TINY"},"parser_hint":{"object_type":"fred_series_info"},"raw_path":"data/raw/fred/2027-01-02/series_info/TINY.v3.json","object_key":"series_info/TINY.json","version":3,"previous_sha256":"f5618f630806fa475669fe8973e4e99c2f5451286f1e1b3263cca9f0839bc2cf","sequence":9,"logical_date":"2027-01-01","replace":false,"parent":null,"parts":{},"checkpoints":[]}', 'loaded', 1, 0, '2027-01-02T03:30:28Z_fred_poll_003', '2027-01-02 03:30:28.554066+00', '2027-01-02 03:30:28.588009+00');
INSERT INTO public.raw_objects VALUES ('fred', 10, 'vintage_dates/TINY.json', 3, 'data/raw/fred/2027-01-02/vintage_dates/TINY.v3.json', '7ccc4c26557eac6dee070d22d0b5b4df7a4904a55ddc806f1168eb713fbafdbd', 196, 'fred_series_part', '2027-01-01', '2027-01-02 03:30:28.552223+00', '{"format_version":1,"run_id":"2027-01-02T03:30:28Z_fred_poll_003","job_name":"fred_poll","source":"fred","source_url":"http://127.0.0.1:37139/fred/series/vintagedates?series_id=TINY&file_type=json","http_status":200,"fetched_at":"2027-01-02T03:30:28.552223Z","content_type":"application/json; charset=UTF-8","payload_bytes":196,"sha256":"7ccc4c26557eac6dee070d22d0b5b4df7a4904a55ddc806f1168eb713fbafdbd","mode":"poll","source_identifier":{"series_id":"TINY"},"parser_hint":{"object_type":"fred_series_part","last_updated":"2020-03-03 07:55:01-06"},"raw_path":"data/raw/fred/2027-01-02/vintage_dates/TINY.v3.json","object_key":"vintage_dates/TINY.json","version":3,"previous_sha256":"9c542d143a6f3d23cc5a4f76972b2aeb61f64ed76a6dd3aa2a53ffd7f2927be7","sequence":10,"logical_date":"2027-01-01","replace":false,"parent":null,"parts":{},"checkpoints":[]}', 'loaded', 1, 0, '2027-01-02T03:30:28Z_fred_poll_003', '2027-01-02 03:30:28.554066+00', '2027-01-02 03:30:28.588009+00');
INSERT INTO public.raw_objects VALUES ('fred', 11, 'vintages/TINY/1776-07-04_9999-12-31.json', 3, 'data/raw/fred/2027-01-02/vintages/TINY/1776-07-04_9999-12-31.v3.json', '5ebc1df61f12414654883b1d2aa39fc372d6b5caadb22905881cc0ef7ee2b8ba', 737, 'fred_series_part', '2027-01-01', '2027-01-02 03:30:28.553607+00', '{"format_version":1,"run_id":"2027-01-02T03:30:28Z_fred_poll_003","job_name":"fred_poll","source":"fred","source_url":"http://127.0.0.1:37139/fred/series/observations?series_id=TINY&file_type=json&realtime_start=1776-07-04&realtime_end=9999-12-31","http_status":200,"fetched_at":"2027-01-02T03:30:28.553607Z","content_type":"application/json; charset=UTF-8","payload_bytes":737,"sha256":"5ebc1df61f12414654883b1d2aa39fc372d6b5caadb22905881cc0ef7ee2b8ba","mode":"poll","source_identifier":{"series_id":"TINY"},"parser_hint":{"object_type":"fred_series_part","last_updated":"2020-03-03 07:55:01-06"},"raw_path":"data/raw/fred/2027-01-02/vintages/TINY/1776-07-04_9999-12-31.v3.json","object_key":"vintages/TINY/1776-07-04_9999-12-31.json","version":3,"previous_sha256":"4af15f6228e673452d70d585477fb4707c9c3af57e22c1ceb1b289cdbec8b43b","sequence":11,"logical_date":"2027-01-01","replace":false,"parent":null,"parts":{},"checkpoints":[]}', 'loaded', 1, 2, '2027-01-02T03:30:28Z_fred_poll_003', '2027-01-02 03:30:28.554066+00', '2027-01-02 03:30:28.588009+00');
INSERT INTO public.raw_objects VALUES ('fred', 12, 'series/TINY.json', 3, 'data/raw/fred/2027-01-02/series/TINY.v3.json', 'b1897bf3f197c17d9689e0ab171913ff0082f2bf8e45e318b3b446d29cefa4dd', 458, 'fred_series', '2027-01-01', '2027-01-02 03:30:28.550809+00', '{"format_version":1,"run_id":"2027-01-02T03:30:28Z_fred_poll_003","job_name":"fred_poll","source":"fred","source_url":"http://127.0.0.1:37139/fred/series/observations?series_id=TINY&file_type=json","http_status":200,"fetched_at":"2027-01-02T03:30:28.550809Z","content_type":"application/json; charset=UTF-8","payload_bytes":458,"sha256":"b1897bf3f197c17d9689e0ab171913ff0082f2bf8e45e318b3b446d29cefa4dd","mode":"poll","source_identifier":{"series_id":"TINY"},"parser_hint":{"object_type":"fred_series","last_updated":"2020-03-03 07:55:01-06","observation_start":"0001-01-01","later_pages":[],"windows":[{"first":"1776-07-04","last":"9999-12-31","vintages":3,"pages":["vintages/TINY/1776-07-04_9999-12-31.json"]}]},"raw_path":"data/raw/fred/2027-01-02/series/TINY.v3.json","object_key":"series/TINY.json","version":3,"previous_sha256":"db2408e7a6c8c7164078d0ad3a8addec1f28bc6d2158b16f09cfc2983752e306","sequence":12,"logical_date":"2027-01-01","replace":false,"parent":null,"parts":{"series_info/TINY.json":{"raw_path":"data/raw/fred/2027-01-02/series_info/TINY.v3.json","sha256":"9ec00300b767342d4305c808b40c013597987b347afe702777c525c091799aa4","run_id":"2027-01-02T03:30:28Z_fred_poll_003","fetched_at":"2027-01-02T03:30:28.549061Z"},"vintage_dates/TINY.json":{"raw_path":"data/raw/fred/2027-01-02/vintage_dates/TINY.v3.json","sha256":"7ccc4c26557eac6dee070d22d0b5b4df7a4904a55ddc806f1168eb713fbafdbd","run_id":"2027-01-02T03:30:28Z_fred_poll_003","fetched_at":"2027-01-02T03:30:28.552223Z"},"vintages/TINY/1776-07-04_9999-12-31.json":{"raw_path":"data/raw/fred/2027-01-02/vintages/TINY/1776-07-04_9999-12-31.v3.json","sha256":"5ebc1df61f12414654883b1d2aa39fc372d6b5caadb22905881cc0ef7ee2b8ba","run_id":"2027-01-02T03:30:28Z_fred_poll_003","fetched_at":"2027-01-02T03:30:28.553607Z"}},"checkpoints":[{"stream":"series","entities":["TINY"],"first_date":"2027-01-01","last_date":"2027-01-01","cursor":"2020-03-03 07:55:01-06"}]}', 'loaded', 1, 2, '2027-01-02T03:30:28Z_fred_poll_003', '2027-01-02 03:30:28.554066+00', '2027-01-02 03:30:28.588009+00');
INSERT INTO public.raw_objects VALUES ('sec', 4, 'cik_0009900001/0009900001-26-000009/submissions.json', 1, 'data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/submissions.json', '43136768af888dd0dd497893459799ff62c83dcd7ff06d817fadee460ac339ff', 293, 'sec_submissions_entry', '2026-03-03', '2027-01-02 03:30:28.788521+00', '{"format_version":1,"run_id":"2027-01-02T03:30:28Z_sec_poll_001","job_name":"sec_poll","source":"sec","source_url":"http://127.0.0.1:34093/submissions/CIK0009900001.json","http_status":200,"fetched_at":"2027-01-02T03:30:28.788521Z","content_type":"application/json","payload_bytes":293,"sha256":"43136768af888dd0dd497893459799ff62c83dcd7ff06d817fadee460ac339ff","mode":"poll","source_identifier":{"cik":"0009900001","accession":"0009900001-26-000009"},"parser_hint":{"object_type":"sec_submissions_entry"},"raw_path":"data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/submissions.json","object_key":"cik_0009900001/0009900001-26-000009/submissions.json","version":1,"previous_sha256":null,"sequence":4,"logical_date":"2026-03-03","replace":false,"parent":{"raw_path":"data/raw/sec/2027-01-02/cik_0009900001/submissions.json","sha256":"17b61987fc28092e599033ec94ba448569063b2f1c39c392eb595077b4244e5a","run_id":"2027-01-02T03:30:28Z_sec_poll_001","fetched_at":"2027-01-02T03:30:28.780780Z"},"parts":{},"checkpoints":[]}', 'loaded', 1, 0, '2027-01-02T03:30:28Z_sec_poll_001', '2027-01-02 03:30:28.790618+00', '2027-01-02 03:30:28.824605+00');
INSERT INTO public.raw_objects VALUES ('sec', 5, 'cik_0009900001/0009900001-26-000009/primary.txt', 1, 'data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/primary.txt', '238b3ecfd78db55566e009aa92453141fa068e32e1f62769fddf990a1ad5d160', 6, 'sec_primary', '2026-03-03', '2027-01-02 03:30:28.788521+00', '{"format_version":1,"run_id":"2027-01-02T03:30:28Z_sec_poll_001","job_name":"sec_poll","source":"sec","source_url":"http://127.0.0.1:34093/Archives/edgar/data/9900001/0009900001-26-000009.txt","http_status":200,"fetched_at":"2027-01-02T03:30:28.788521Z","content_type":"text/plain","payload_bytes":6,"sha256":"238b3ecfd78db55566e009aa92453141fa068e32e1f62769fddf990a1ad5d160","mode":"poll","source_identifier":{"cik":"0009900001","accession":"0009900001-26-000009","artifact_id":"sec_artifact:0009900001-26-000009:8_k"},"parser_hint":{"object_type":"sec_primary"},"raw_path":"data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/primary.txt","object_key":"cik_0009900001/0009900001-26-000009/primary.txt","version":1,"previous_sha256":null,"sequence":5,"logical_date":"2026-03-03","replace":false,"parent":{"raw_path":"data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/filing.txt","sha256":"c9ad2c4e98321a949d75d43b84a007491ad8ea96255e582ebe2655206f34b6dc","run_id":"2027-01-02T03:30:28Z_sec_poll_001","fetched_at":"2027-01-02T03:30:28.788521Z"},"parts":{},"checkpoints":[]}', 'loaded', 1, 0, '2027-01-02T03:30:28Z_sec_poll_001', '2027-01-02 03:30:28.790618+00', '2027-01-02 03:30:28.824605+00');
INSERT INTO public.raw_objects VALUES ('sec', 6, 'cik_0009900001/0009900001-26-000009/exhibit_99_1.txt', 1, 'data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/exhibit_99_1.txt', '2d2898d12368b6c698ffb7020724ce81d95ca28928437d0f67b619fb14b659e9', 12, 'sec_exhibit', '2026-03-03', '2027-01-02 03:30:28.788521+00', '{"format_version":1,"run_id":"2027-01-02T03:30:28Z_sec_poll_001","job_name":"sec_poll","source":"sec","source_url":"http://127.0.0.1:34093/Archives/edgar/data/9900001/0009900001-26-000009.txt","http_status":200,"fetched_at":"2027-01-02T03:30:28.788521Z","content_type":"text/plain","payload_bytes":12,"sha256":"2d2898d12368b6c698ffb7020724ce81d95ca28928437d0f67b619fb14b659e9","mode":"poll","source_identifier":{"cik":"0009900001","accession":"0009900001-26-000009","artifact_id":"sec_artifact:0009900001-26-000009:ex99_1"},"parser_hint":{"object_type":"sec_exhibit"},"raw_path":"data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/exhibit_99_1.txt","object_key":"cik_0009900001/0009900001-26-000009/exhibit_99_1.txt","version":1,"previous_sha256":null,"sequence":6,"logical_date":"2026-03-03","replace":false,"parent":{"raw_path":"data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/filing.txt","sha256":"c9ad2c4e98321a949d75d43b84a007491ad8ea96255e582ebe2655206f34b6dc","run_id":"2027-01-02T03:30:28Z_sec_poll_001","fetched_at":"2027-01-02T03:30:28.788521Z"},"parts":{},"checkpoints":[]}', 'loaded', 1, 0, '2027-01-02T03:30:28Z_sec_poll_001', '2027-01-02 03:30:28.790618+00', '2027-01-02 03:30:28.824605+00');
INSERT INTO public.raw_objects VALUES ('sec', 7, 'cik_0009900001/0009900001-26-000009/filing.txt', 1, 'data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/filing.txt', 'c9ad2c4e98321a949d75d43b84a007491ad8ea96255e582ebe2655206f34b6dc', 579, 'sec_filing', '2026-03-03', '2027-01-02 03:30:28.788521+00', '{"format_version":1,"run_id":"2027-01-02T03:30:28Z_sec_poll_001","job_name":"sec_poll","source":"sec","source_url":"http://127.0.0.1:34093/Archives/edgar/data/9900001/0009900001-26-000009.txt","http_status":200,"fetched_at":"2027-01-02T03:30:28.788521Z","content_type":"text/plain","payload_bytes":579,"sha256":"c9ad2c4e98321a949d75d43b84a007491ad8ea96255e582ebe2655206f34b6dc","mode":"poll","source_identifier":{"cik":"0009900001","accession":"0009900001-26-000009"},"parser_hint":{"object_type":"sec_filing"},"raw_path":"data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/filing.txt","object_key":"cik_0009900001/0009900001-26-000009/filing.txt","version":1,"previous_sha256":null,"sequence":7,"logical_date":"2026-03-03","replace":false,"parent":null,"parts":{"cik_0009900001/0009900001-26-000009/primary.txt":{"raw_path":"data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/primary.txt","sha256":"238b3ecfd78db55566e009aa92453141fa068e32e1f62769fddf990a1ad5d160","run_id":"2027-01-02T03:30:28Z_sec_poll_001","fetched_at":"2027-01-02T03:30:28.788521Z"},"cik_0009900001/0009900001-26-000009/exhibit_99_1.txt":{"raw_path":"data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/exhibit_99_1.txt","sha256":"2d2898d12368b6c698ffb7020724ce81d95ca28928437d0f67b619fb14b659e9","run_id":"2027-01-02T03:30:28Z_sec_poll_001","fetched_at":"2027-01-02T03:30:28.788521Z"}},"checkpoints":[{"stream":"accessions","entities":["0009900001-26-000009"],"first_date":"2026-03-03","last_date":"2026-03-03"}]}', 'loaded', 1, 0, '2027-01-02T03:30:28Z_sec_poll_001', '2027-01-02 03:30:28.790618+00', '2027-01-02 03:30:28.824605+00');
INSERT INTO public.raw_objects VALUES ('sec', 1, 'company_tickers.json', 1, 'data/raw/sec/2027-01-02/company_tickers.json', '1830dc4364f981652234e500ae31d39ebd467c70c8c5cbb02a5455f2102f5edf', 77, 'sec_tickers', '2027-01-01', '2027-01-02 03:30:28.768754+00', '{"format_version":1,"run_id":"2027-01-02T03:30:28Z_sec_poll_001","job_name":"sec_poll","source":"sec","source_url":"http://127.0.0.1:34093/files/company_tickers.json","http_status":200,"fetched_at":"2027-01-02T03:30:28.768754Z","content_type":"application/json","payload_bytes":77,"sha256":"1830dc4364f981652234e500ae31d39ebd467c70c8c5cbb02a5455f2102f5edf","mode":"poll","source_identifier":{"map":"company_tickers"},"parser_hint":{"object_type":"sec_tickers"},"raw_path":"data/raw/sec/2027-01-02/company_tickers.json","object_key":"company_tickers.json","version":1,"previous_sha256":null,"sequence":1,"logical_date":"2027-01-01","replace":false,"parent":null,"parts":{},"checkpoints":[{"stream":"tickers","entities":["company_tickers"],"first_date":"2027-01-01","last_date":"2027-01-01"}]}', 'loaded', 1, 0, '2027-01-02T03:30:28Z_sec_poll_001', '2027-01-02 03:30:28.769109+00', '2027-01-02 03:30:28.824605+00');
INSERT INTO public.raw_objects VALUES ('sec', 2, 'cik_0009900001/submissions.json', 1, 'data/raw/sec/2027-01-02/cik_0009900001/submissions.json', '17b61987fc28092e599033ec94ba448569063b2f1c39c392eb595077b4244e5a', 436, 'sec_submissions', '2027-01-01', '2027-01-02 03:30:28.78078+00', '{"format_version":1,"run_id":"2027-01-02T03:30:28Z_sec_poll_001","job_name":"sec_poll","source":"sec","source_url":"http://127.0.0.1:34093/submissions/CIK0009900001.json","http_status":200,"fetched_at":"2027-01-02T03:30:28.780780Z","content_type":"application/json","payload_bytes":436,"sha256":"17b61987fc28092e599033ec94ba448569063b2f1c39c392eb595077b4244e5a","mode":"poll","source_identifier":{"cik":"0009900001"},"parser_hint":{"object_type":"sec_submissions"},"raw_path":"data/raw/sec/2027-01-02/cik_0009900001/submissions.json","object_key":"cik_0009900001/submissions.json","version":1,"previous_sha256":null,"sequence":2,"logical_date":"2027-01-01","replace":false,"parent":null,"parts":{},"checkpoints":[]}', 'loaded', 1, 0, '2027-01-02T03:30:28Z_sec_poll_001', '2027-01-02 03:30:28.781234+00', '2027-01-02 03:30:28.824605+00');
INSERT INTO public.raw_objects VALUES ('sec', 3, 'cik_0009900001/companyfacts.json', 1, 'data/raw/sec/2027-01-02/cik_0009900001/companyfacts.json', '3b345e264ebeddb24c9453a56d9443f71b3fc3cd53ae090c8f29f20aac24895e', 283, 'sec_company_facts', '2027-01-01', '2027-01-02 03:30:28.787737+00', '{"format_version":1,"run_id":"2027-01-02T03:30:28Z_sec_poll_001","job_name":"sec_poll","source":"sec","source_url":"http://127.0.0.1:34093/api/xbrl/companyfacts/CIK0009900001.json","http_status":200,"fetched_at":"2027-01-02T03:30:28.787737Z","content_type":"application/json","payload_bytes":283,"sha256":"3b345e264ebeddb24c9453a56d9443f71b3fc3cd53ae090c8f29f20aac24895e","mode":"poll","source_identifier":{"cik":"0009900001"},"parser_hint":{"object_type":"sec_company_facts"},"raw_path":"data/raw/sec/2027-01-02/cik_0009900001/companyfacts.json","object_key":"cik_0009900001/companyfacts.json","version":1,"previous_sha256":null,"sequence":3,"logical_date":"2027-01-01","replace":false,"parent":null,"parts":{},"checkpoints":[{"stream":"facts","entities":["0009900001"],"first_date":"2027-01-01","last_date":"2027-01-01"}]}', 'loaded', 1, 0, '2027-01-02T03:30:28Z_sec_poll_001', '2027-01-02 03:30:28.790618+00', '2027-01-02 03:30:28.824605+00');
INSERT INTO public.raw_objects VALUES ('edgar', 1, 'pages/00000001-dd15819e19f6.pack', 1, 'data/raw/edgar/2027-01-02/pages/00000001-dd15819e19f6.pack', 'dd15819e19f6e7946a14fcf9da92e606f001067f81a69370a1de99f3a9d32408', 1588, 'document_page', '2027-01-02', '2027-01-02 03:30:28.956671+00', '{"format_version":1,"run_id":"2027-01-02T03:30:28Z_edgar_poll_001","job_name":"edgar_poll","source":"edgar","source_url":"edgar:edgar","http_status":null,"fetched_at":"2027-01-02T03:30:28.956671Z","content_type":"application/x-rara-pack","payload_bytes":1588,"sha256":"dd15819e19f6e7946a14fcf9da92e606f001067f81a69370a1de99f3a9d32408","mode":"poll","source_identifier":{"connector":"edgar","page":1,"revision":""},"parser_hint":{"object_type":"document_page"},"raw_path":"data/raw/edgar/2027-01-02/pages/00000001-dd15819e19f6.pack","object_key":"pages/00000001-dd15819e19f6.pack","version":1,"previous_sha256":null,"sequence":1,"logical_date":"2027-01-02","replace":false,"parent":null,"parts":{},"checkpoints":[]}', 'loaded', 1, 0, '2027-01-02T03:30:28Z_edgar_poll_001', '2027-01-02 03:30:28.956763+00', '2027-01-02 03:30:28.956763+00');
INSERT INTO public.raw_objects VALUES ('finra', 1, 'short_volume/2026-03-03.txt', 1, 'data/raw/finra/2027-01-02/short_volume/2026-03-03.txt', 'd34fc03d3793c1cbadf5323b71962e044a0a61b245413eecfda399c946749199', 135, 'finra_short_volume', '2026-03-03', '2027-01-02 03:30:29.656078+00', '{"format_version":1,"run_id":"2027-01-02T03:30:29Z_finra_backfill_001","job_name":"finra_backfill","source":"finra","source_url":"http://127.0.0.1:39367/equity/regsho/daily/CNMSshvol20260303.txt","http_status":200,"fetched_at":"2027-01-02T03:30:29.656078Z","content_type":"text/plain","payload_bytes":135,"sha256":"d34fc03d3793c1cbadf5323b71962e044a0a61b245413eecfda399c946749199","mode":"backfill","source_identifier":{"trade_date":"2026-03-03","facility":"CNMS"},"parser_hint":{"object_type":"finra_short_volume"},"raw_path":"data/raw/finra/2027-01-02/short_volume/2026-03-03.txt","object_key":"short_volume/2026-03-03.txt","version":1,"previous_sha256":null,"sequence":1,"logical_date":"2026-03-03","replace":false,"parent":null,"parts":{},"checkpoints":[{"stream":"short_volume","entities":["CNMS"],"first_date":"2026-03-03","last_date":"2026-03-03"}]}', 'loaded', 1, 0, '2027-01-02T03:30:29Z_finra_backfill_001', '2027-01-02 03:30:29.657429+00', '2027-01-02 03:30:29.682849+00');
INSERT INTO public.raw_objects VALUES ('finra', 2, 'short_volume/2026-03-04.txt', 1, 'data/raw/finra/2027-01-02/short_volume/2026-03-04.txt', '1c0b08660b67efefb756474912d7ecccc072f238af4f62ba6c3371348a4e70d9', 88, 'finra_short_volume', '2026-03-04', '2027-01-02 03:30:29.657118+00', '{"format_version":1,"run_id":"2027-01-02T03:30:29Z_finra_backfill_001","job_name":"finra_backfill","source":"finra","source_url":"http://127.0.0.1:39367/equity/regsho/daily/CNMSshvol20260304.txt","http_status":200,"fetched_at":"2027-01-02T03:30:29.657118Z","content_type":"text/plain","payload_bytes":88,"sha256":"1c0b08660b67efefb756474912d7ecccc072f238af4f62ba6c3371348a4e70d9","mode":"backfill","source_identifier":{"trade_date":"2026-03-04","facility":"CNMS"},"parser_hint":{"object_type":"finra_short_volume"},"raw_path":"data/raw/finra/2027-01-02/short_volume/2026-03-04.txt","object_key":"short_volume/2026-03-04.txt","version":1,"previous_sha256":null,"sequence":2,"logical_date":"2026-03-04","replace":false,"parent":null,"parts":{},"checkpoints":[{"stream":"short_volume","entities":["CNMS"],"first_date":"2026-03-04","last_date":"2026-03-04"}]}', 'loaded', 1, 0, '2027-01-02T03:30:29Z_finra_backfill_001', '2027-01-02 03:30:29.657429+00', '2027-01-02 03:30:29.682849+00');
INSERT INTO public.raw_objects VALUES ('finra', 3, 'short_volume/2026-03-03.txt', 2, 'data/raw/finra/2027-01-02/short_volume/2026-03-03.v2.txt', '46705a98e3dcab6490941852be2e663cc1166a18a6c94cff6db3430a83c8a677', 133, 'finra_short_volume', '2026-03-03', '2027-01-02 03:30:29.774007+00', '{"format_version":1,"run_id":"2027-01-02T03:30:29Z_finra_backfill_002","job_name":"finra_backfill","source":"finra","source_url":"http://127.0.0.1:39367/equity/regsho/daily/CNMSshvol20260303.txt","http_status":200,"fetched_at":"2027-01-02T03:30:29.774007Z","content_type":"text/plain","payload_bytes":133,"sha256":"46705a98e3dcab6490941852be2e663cc1166a18a6c94cff6db3430a83c8a677","mode":"backfill","source_identifier":{"trade_date":"2026-03-03","facility":"CNMS"},"parser_hint":{"object_type":"finra_short_volume"},"raw_path":"data/raw/finra/2027-01-02/short_volume/2026-03-03.v2.txt","object_key":"short_volume/2026-03-03.txt","version":2,"previous_sha256":"d34fc03d3793c1cbadf5323b71962e044a0a61b245413eecfda399c946749199","sequence":3,"logical_date":"2026-03-03","replace":false,"parent":null,"parts":{},"checkpoints":[{"stream":"short_volume","entities":["CNMS"],"first_date":"2026-03-03","last_date":"2026-03-03"}]}', 'loaded', 1, 2, '2027-01-02T03:30:29Z_finra_backfill_002', '2027-01-02 03:30:29.774508+00', '2027-01-02 03:30:29.795188+00');
INSERT INTO public.raw_objects VALUES ('sec', 8, 'cik_0009900001/0009900001-26-000009/exhibit_99_1.txt', 2, 'data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/exhibit_99_1.v2.txt', '0668ace10a4afce2d90506c821ab482cbbe8619b8603ead71ed2688c5d37f3b9', 12, 'sec_exhibit', '2026-03-03', '2027-01-02 03:30:29.115398+00', '{"format_version":1,"run_id":"2027-01-02T03:30:29Z_sec_poll_001","job_name":"sec_poll","source":"sec","source_url":"http://127.0.0.1:34093/Archives/edgar/data/9900001/0009900001-26-000009.txt","http_status":200,"fetched_at":"2027-01-02T03:30:29.115398Z","content_type":"text/plain","payload_bytes":12,"sha256":"0668ace10a4afce2d90506c821ab482cbbe8619b8603ead71ed2688c5d37f3b9","mode":"poll","source_identifier":{"cik":"0009900001","accession":"0009900001-26-000009","artifact_id":"sec_artifact:0009900001-26-000009:ex99_1"},"parser_hint":{"object_type":"sec_exhibit"},"raw_path":"data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/exhibit_99_1.v2.txt","object_key":"cik_0009900001/0009900001-26-000009/exhibit_99_1.txt","version":2,"previous_sha256":"2d2898d12368b6c698ffb7020724ce81d95ca28928437d0f67b619fb14b659e9","sequence":8,"logical_date":"2026-03-03","replace":false,"parent":{"raw_path":"data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/filing.v2.txt","sha256":"529465a23a9ed441c979ab511fd44db69705a5fec2730f900b07fa9f7b1cec76","run_id":"2027-01-02T03:30:29Z_sec_poll_001","fetched_at":"2027-01-02T03:30:29.115398Z"},"parts":{},"checkpoints":[]}', 'loaded', 1, 1, '2027-01-02T03:30:29Z_sec_poll_001', '2027-01-02 03:30:29.116914+00', '2027-01-02 03:30:29.141203+00');
INSERT INTO public.raw_objects VALUES ('sec', 9, 'cik_0009900001/0009900001-26-000009/filing.txt', 2, 'data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/filing.v2.txt', '529465a23a9ed441c979ab511fd44db69705a5fec2730f900b07fa9f7b1cec76', 579, 'sec_filing', '2026-03-03', '2027-01-02 03:30:29.115398+00', '{"format_version":1,"run_id":"2027-01-02T03:30:29Z_sec_poll_001","job_name":"sec_poll","source":"sec","source_url":"http://127.0.0.1:34093/Archives/edgar/data/9900001/0009900001-26-000009.txt","http_status":200,"fetched_at":"2027-01-02T03:30:29.115398Z","content_type":"text/plain","payload_bytes":579,"sha256":"529465a23a9ed441c979ab511fd44db69705a5fec2730f900b07fa9f7b1cec76","mode":"poll","source_identifier":{"cik":"0009900001","accession":"0009900001-26-000009"},"parser_hint":{"object_type":"sec_filing"},"raw_path":"data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/filing.v2.txt","object_key":"cik_0009900001/0009900001-26-000009/filing.txt","version":2,"previous_sha256":"c9ad2c4e98321a949d75d43b84a007491ad8ea96255e582ebe2655206f34b6dc","sequence":9,"logical_date":"2026-03-03","replace":false,"parent":null,"parts":{"cik_0009900001/0009900001-26-000009/primary.txt":{"raw_path":"data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/primary.txt","sha256":"238b3ecfd78db55566e009aa92453141fa068e32e1f62769fddf990a1ad5d160","run_id":"2027-01-02T03:30:28Z_sec_poll_001","fetched_at":"2027-01-02T03:30:28.788521Z"},"cik_0009900001/0009900001-26-000009/exhibit_99_1.txt":{"raw_path":"data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/exhibit_99_1.v2.txt","sha256":"0668ace10a4afce2d90506c821ab482cbbe8619b8603ead71ed2688c5d37f3b9","run_id":"2027-01-02T03:30:29Z_sec_poll_001","fetched_at":"2027-01-02T03:30:29.115398Z"}},"checkpoints":[{"stream":"accessions","entities":["0009900001-26-000009"],"first_date":"2026-03-03","last_date":"2026-03-03"}]}', 'loaded', 1, 0, '2027-01-02T03:30:29Z_sec_poll_001', '2027-01-02 03:30:29.116914+00', '2027-01-02 03:30:29.141203+00');
INSERT INTO public.raw_objects VALUES ('edgar', 2, 'pages/00000002-90599a454e81.pack', 1, 'data/raw/edgar/2027-01-02/pages/00000002-90599a454e81.pack', '90599a454e81a976fc0c7b140b34ed23db1788eb0834e023d67a086ae2f2e9dc', 950, 'document_page', '2027-01-02', '2027-01-02 03:30:29.264967+00', '{"format_version":1,"run_id":"2027-01-02T03:30:29Z_edgar_poll_001","job_name":"edgar_poll","source":"edgar","source_url":"edgar:edgar","http_status":null,"fetched_at":"2027-01-02T03:30:29.264967Z","content_type":"application/x-rara-pack","payload_bytes":950,"sha256":"90599a454e81a976fc0c7b140b34ed23db1788eb0834e023d67a086ae2f2e9dc","mode":"poll","source_identifier":{"connector":"edgar","page":2,"revision":""},"parser_hint":{"object_type":"document_page"},"raw_path":"data/raw/edgar/2027-01-02/pages/00000002-90599a454e81.pack","object_key":"pages/00000002-90599a454e81.pack","version":1,"previous_sha256":null,"sequence":2,"logical_date":"2027-01-02","replace":false,"parent":null,"parts":{},"checkpoints":[]}', 'loaded', 1, 0, '2027-01-02T03:30:29Z_edgar_poll_001', '2027-01-02 03:30:29.266175+00', '2027-01-02 03:30:29.266175+00');
INSERT INTO public.raw_objects VALUES ('sec', 10, 'cik_0009900001/0009900001-26-000009/exhibit_99_1.txt', 3, 'data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/exhibit_99_1.v3.txt', '2d2898d12368b6c698ffb7020724ce81d95ca28928437d0f67b619fb14b659e9', 12, 'sec_exhibit', '2026-03-03', '2027-01-02 03:30:29.423223+00', '{"format_version":1,"run_id":"2027-01-02T03:30:29Z_sec_poll_002","job_name":"sec_poll","source":"sec","source_url":"http://127.0.0.1:34093/Archives/edgar/data/9900001/0009900001-26-000009.txt","http_status":200,"fetched_at":"2027-01-02T03:30:29.423223Z","content_type":"text/plain","payload_bytes":12,"sha256":"2d2898d12368b6c698ffb7020724ce81d95ca28928437d0f67b619fb14b659e9","mode":"poll","source_identifier":{"cik":"0009900001","accession":"0009900001-26-000009","artifact_id":"sec_artifact:0009900001-26-000009:ex99_1"},"parser_hint":{"object_type":"sec_exhibit"},"raw_path":"data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/exhibit_99_1.v3.txt","object_key":"cik_0009900001/0009900001-26-000009/exhibit_99_1.txt","version":3,"previous_sha256":"0668ace10a4afce2d90506c821ab482cbbe8619b8603ead71ed2688c5d37f3b9","sequence":10,"logical_date":"2026-03-03","replace":false,"parent":{"raw_path":"data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/filing.v3.txt","sha256":"c9ad2c4e98321a949d75d43b84a007491ad8ea96255e582ebe2655206f34b6dc","run_id":"2027-01-02T03:30:29Z_sec_poll_002","fetched_at":"2027-01-02T03:30:29.423223Z"},"parts":{},"checkpoints":[]}', 'loaded', 1, 1, '2027-01-02T03:30:29Z_sec_poll_002', '2027-01-02 03:30:29.424885+00', '2027-01-02 03:30:29.453073+00');
INSERT INTO public.raw_objects VALUES ('sec', 11, 'cik_0009900001/0009900001-26-000009/filing.txt', 3, 'data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/filing.v3.txt', 'c9ad2c4e98321a949d75d43b84a007491ad8ea96255e582ebe2655206f34b6dc', 579, 'sec_filing', '2026-03-03', '2027-01-02 03:30:29.423223+00', '{"format_version":1,"run_id":"2027-01-02T03:30:29Z_sec_poll_002","job_name":"sec_poll","source":"sec","source_url":"http://127.0.0.1:34093/Archives/edgar/data/9900001/0009900001-26-000009.txt","http_status":200,"fetched_at":"2027-01-02T03:30:29.423223Z","content_type":"text/plain","payload_bytes":579,"sha256":"c9ad2c4e98321a949d75d43b84a007491ad8ea96255e582ebe2655206f34b6dc","mode":"poll","source_identifier":{"cik":"0009900001","accession":"0009900001-26-000009"},"parser_hint":{"object_type":"sec_filing"},"raw_path":"data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/filing.v3.txt","object_key":"cik_0009900001/0009900001-26-000009/filing.txt","version":3,"previous_sha256":"529465a23a9ed441c979ab511fd44db69705a5fec2730f900b07fa9f7b1cec76","sequence":11,"logical_date":"2026-03-03","replace":false,"parent":null,"parts":{"cik_0009900001/0009900001-26-000009/primary.txt":{"raw_path":"data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/primary.txt","sha256":"238b3ecfd78db55566e009aa92453141fa068e32e1f62769fddf990a1ad5d160","run_id":"2027-01-02T03:30:28Z_sec_poll_001","fetched_at":"2027-01-02T03:30:28.788521Z"},"cik_0009900001/0009900001-26-000009/exhibit_99_1.txt":{"raw_path":"data/raw/sec/2027-01-02/cik_0009900001/0009900001-26-000009/exhibit_99_1.v3.txt","sha256":"2d2898d12368b6c698ffb7020724ce81d95ca28928437d0f67b619fb14b659e9","run_id":"2027-01-02T03:30:29Z_sec_poll_002","fetched_at":"2027-01-02T03:30:29.423223Z"}},"checkpoints":[{"stream":"accessions","entities":["0009900001-26-000009"],"first_date":"2026-03-03","last_date":"2026-03-03"}]}', 'loaded', 1, 0, '2027-01-02T03:30:29Z_sec_poll_002', '2027-01-02 03:30:29.424885+00', '2027-01-02 03:30:29.453073+00');
INSERT INTO public.raw_objects VALUES ('edgar', 3, 'pages/00000003-e63d050b194b.pack', 1, 'data/raw/edgar/2027-01-02/pages/00000003-e63d050b194b.pack', 'e63d050b194b7fe47610e52a4eddb00c29fb809f77429e9e0c5eed21401c2b10', 951, 'document_page', '2027-01-02', '2027-01-02 03:30:29.577886+00', '{"format_version":1,"run_id":"2027-01-02T03:30:29Z_edgar_poll_002","job_name":"edgar_poll","source":"edgar","source_url":"edgar:edgar","http_status":null,"fetched_at":"2027-01-02T03:30:29.577886Z","content_type":"application/x-rara-pack","payload_bytes":951,"sha256":"e63d050b194b7fe47610e52a4eddb00c29fb809f77429e9e0c5eed21401c2b10","mode":"poll","source_identifier":{"connector":"edgar","page":3,"revision":""},"parser_hint":{"object_type":"document_page"},"raw_path":"data/raw/edgar/2027-01-02/pages/00000003-e63d050b194b.pack","object_key":"pages/00000003-e63d050b194b.pack","version":1,"previous_sha256":null,"sequence":3,"logical_date":"2027-01-02","replace":false,"parent":null,"parts":{},"checkpoints":[]}', 'loaded', 1, 0, '2027-01-02T03:30:29Z_edgar_poll_002', '2027-01-02 03:30:29.57799+00', '2027-01-02 03:30:29.57799+00');
INSERT INTO public.raw_objects VALUES ('finra', 4, 'short_volume/2026-03-03.txt', 3, 'data/raw/finra/2027-01-02/short_volume/2026-03-03.v3.txt', 'd34fc03d3793c1cbadf5323b71962e044a0a61b245413eecfda399c946749199', 135, 'finra_short_volume', '2026-03-03', '2027-01-02 03:30:29.908439+00', '{"format_version":1,"run_id":"2027-01-02T03:30:29Z_finra_backfill_003","job_name":"finra_backfill","source":"finra","source_url":"http://127.0.0.1:39367/equity/regsho/daily/CNMSshvol20260303.txt","http_status":200,"fetched_at":"2027-01-02T03:30:29.908439Z","content_type":"text/plain","payload_bytes":135,"sha256":"d34fc03d3793c1cbadf5323b71962e044a0a61b245413eecfda399c946749199","mode":"backfill","source_identifier":{"trade_date":"2026-03-03","facility":"CNMS"},"parser_hint":{"object_type":"finra_short_volume"},"raw_path":"data/raw/finra/2027-01-02/short_volume/2026-03-03.v3.txt","object_key":"short_volume/2026-03-03.txt","version":3,"previous_sha256":"46705a98e3dcab6490941852be2e663cc1166a18a6c94cff6db3430a83c8a677","sequence":4,"logical_date":"2026-03-03","replace":false,"parent":null,"parts":{},"checkpoints":[{"stream":"short_volume","entities":["CNMS"],"first_date":"2026-03-03","last_date":"2026-03-03"}]}', 'loaded', 1, 2, '2027-01-02T03:30:29Z_finra_backfill_003', '2027-01-02 03:30:29.909083+00', '2027-01-02 03:30:29.928905+00');
INSERT INTO public.raw_objects VALUES ('finra', 5, 'short_volume/2026-03-04.txt', 2, 'data/raw/finra/2027-01-02/short_volume/2026-03-04.v2.txt', '4d9ad2db6f84d02962fb050c0064cdf3369a37f0247dd4673ced59efddedf928', 29, 'finra_short_volume', '2026-03-04', '2027-01-02 03:30:30.051368+00', '{"format_version":1,"run_id":"2027-01-02T03:30:30Z_finra_backfill_001","job_name":"finra_backfill","source":"finra","source_url":"http://127.0.0.1:39367/equity/regsho/daily/CNMSshvol20260304.txt","http_status":200,"fetched_at":"2027-01-02T03:30:30.051368Z","content_type":"text/plain","payload_bytes":29,"sha256":"4d9ad2db6f84d02962fb050c0064cdf3369a37f0247dd4673ced59efddedf928","mode":"backfill","source_identifier":{"trade_date":"2026-03-04","facility":"CNMS"},"parser_hint":{"object_type":"finra_short_volume"},"raw_path":"data/raw/finra/2027-01-02/short_volume/2026-03-04.v2.txt","object_key":"short_volume/2026-03-04.txt","version":2,"previous_sha256":"1c0b08660b67efefb756474912d7ecccc072f238af4f62ba6c3371348a4e70d9","sequence":5,"logical_date":"2026-03-04","replace":false,"parent":null,"parts":{},"checkpoints":[{"stream":"short_volume","entities":["CNMS"],"first_date":"2026-03-04","last_date":"2026-03-04"}]}', 'quarantined', 1, 0, '2027-01-02T03:30:30Z_finra_backfill_001', '2027-01-02 03:30:30.051716+00', '2027-01-02 03:30:30.064746+00');
INSERT INTO public.raw_objects VALUES ('handbook', 1, 'pages/00000001-cde3de352ec9.pack', 1, 'data/raw/handbook/2027-01-02/pages/00000001-cde3de352ec9.pack', 'cde3de352ec9792f61543dab137eede278092628eb7d9b8553e937743d319edc', 1593, 'document_page', '2027-01-02', '2027-01-02 03:30:30.179006+00', '{"format_version":1,"run_id":"2027-01-02T03:30:30Z_handbook_poll_001","job_name":"handbook_poll","source":"handbook","source_url":"folder:handbook","http_status":null,"fetched_at":"2027-01-02T03:30:30.179006Z","content_type":"application/x-rara-pack","payload_bytes":1593,"sha256":"cde3de352ec9792f61543dab137eede278092628eb7d9b8553e937743d319edc","mode":"poll","source_identifier":{"connector":"folder","page":1,"revision":""},"parser_hint":{"object_type":"document_page"},"raw_path":"data/raw/handbook/2027-01-02/pages/00000001-cde3de352ec9.pack","object_key":"pages/00000001-cde3de352ec9.pack","version":1,"previous_sha256":null,"sequence":1,"logical_date":"2027-01-02","replace":false,"parent":null,"parts":{},"checkpoints":[]}', 'loaded', 1, 0, '2027-01-02T03:30:30Z_handbook_poll_001', '2027-01-02 03:30:30.179105+00', '2027-01-02 03:30:30.179105+00');
INSERT INTO public.raw_objects VALUES ('handbook', 2, 'pages/00000002-9ec04e824c1d.pack', 1, 'data/raw/handbook/2027-01-02/pages/00000002-9ec04e824c1d.pack', '9ec04e824c1d4186f1be7d20bc0a6edd0d5db0e566b384b243e70fc0fe840203', 1442, 'document_page', '2027-01-02', '2027-01-02 03:30:30.355914+00', '{"format_version":1,"run_id":"2027-01-02T03:30:30Z_handbook_poll_002","job_name":"handbook_poll","source":"handbook","source_url":"folder:handbook","http_status":null,"fetched_at":"2027-01-02T03:30:30.355914Z","content_type":"application/x-rara-pack","payload_bytes":1442,"sha256":"9ec04e824c1d4186f1be7d20bc0a6edd0d5db0e566b384b243e70fc0fe840203","mode":"poll","source_identifier":{"connector":"folder","page":2,"revision":""},"parser_hint":{"object_type":"document_page"},"raw_path":"data/raw/handbook/2027-01-02/pages/00000002-9ec04e824c1d.pack","object_key":"pages/00000002-9ec04e824c1d.pack","version":1,"previous_sha256":null,"sequence":2,"logical_date":"2027-01-02","replace":false,"parent":null,"parts":{},"checkpoints":[]}', 'loaded', 1, 0, '2027-01-02T03:30:30Z_handbook_poll_002', '2027-01-02 03:30:30.356014+00', '2027-01-02 03:30:30.356014+00');
INSERT INTO public.raw_objects VALUES ('handbook', 3, 'pages/00000003-9536483d33b3.pack', 1, 'data/raw/handbook/2027-01-02/pages/00000003-9536483d33b3.pack', '9536483d33b371a3a97e882f9c1810eb99ddcb32c0d82e3345b91aefe59c0a4a', 929, 'document_page', '2027-01-02', '2027-01-02 03:30:30.480361+00', '{"format_version":1,"run_id":"2027-01-02T03:30:30Z_handbook_poll_003","job_name":"handbook_poll","source":"handbook","source_url":"folder:handbook","http_status":null,"fetched_at":"2027-01-02T03:30:30.480361Z","content_type":"application/x-rara-pack","payload_bytes":929,"sha256":"9536483d33b371a3a97e882f9c1810eb99ddcb32c0d82e3345b91aefe59c0a4a","mode":"poll","source_identifier":{"connector":"folder","page":3,"revision":""},"parser_hint":{"object_type":"document_page"},"raw_path":"data/raw/handbook/2027-01-02/pages/00000003-9536483d33b3.pack","object_key":"pages/00000003-9536483d33b3.pack","version":1,"previous_sha256":null,"sequence":3,"logical_date":"2027-01-02","replace":false,"parent":null,"parts":{},"checkpoints":[]}', 'loaded', 1, 0, '2027-01-02T03:30:30Z_handbook_poll_003', '2027-01-02 03:30:30.480447+00', '2027-01-02 03:30:30.480447+00');
INSERT INTO public.sec_tickers VALUES ('company_tickers', 'SYN1', '0009900001', 'Synthetic Company 1', '2027-01-02 03:30:28.768754+00', 'sec', '2027-01-02T03:30:28Z_sec_poll_001', 'data/raw/sec/2027-01-02/company_tickers.json', '1830dc4364f981652234e500ae31d39ebd467c70c8c5cbb02a5455f2102f5edf', '2027-01-02 03:30:28.768754+00', '2027-01-02 03:30:28.824605+00', '2027-01-02 03:30:28.824605+00');
INSERT INTO public.short_sale_volume_daily VALUES ('2026-03-03', 'NA', 'CNMS', 1.000000, 0.000000, 2.000000, 0.5, 'Q', '2026-03-03 23:00:00+00', 'finra', '2027-01-02T03:30:29Z_finra_backfill_001', 'data/raw/finra/2027-01-02/short_volume/2026-03-03.txt', 'd34fc03d3793c1cbadf5323b71962e044a0a61b245413eecfda399c946749199', '2027-01-02 03:30:29.656078+00', '2027-01-02 03:30:29.682849+00', '2027-01-02 03:30:29.682849+00');
INSERT INTO public.short_sale_volume_daily VALUES ('2026-03-04', 'AAPL', 'CNMS', 7.000000, 0.000000, 9.000000, 0.7777777777777778, 'Q', '2026-03-04 23:00:00+00', 'finra', '2027-01-02T03:30:29Z_finra_backfill_001', 'data/raw/finra/2027-01-02/short_volume/2026-03-04.txt', '1c0b08660b67efefb756474912d7ecccc072f238af4f62ba6c3371348a4e70d9', '2027-01-02 03:30:29.657118+00', '2027-01-02 03:30:29.682849+00', '2027-01-02 03:30:29.682849+00');
INSERT INTO public.short_sale_volume_daily VALUES ('2026-03-03', 'AAPL', 'CNMS', 10.500000, 0.000000, 20.000000, 0.525, 'Q', '2027-01-02 03:30:29.908439+00', 'finra', '2027-01-02T03:30:29Z_finra_backfill_003', 'data/raw/finra/2027-01-02/short_volume/2026-03-03.v3.txt', 'd34fc03d3793c1cbadf5323b71962e044a0a61b245413eecfda399c946749199', '2027-01-02 03:30:29.908439+00', '2027-01-02 03:30:29.682849+00', '2027-01-02 03:30:29.928905+00');
INSERT INTO public.short_sale_volume_daily VALUES ('2026-03-03', 'TpC', 'CNMS', 3.000000, 0.000000, 4.000000, 0.75, 'N', '2027-01-02 03:30:29.908439+00', 'finra', '2027-01-02T03:30:29Z_finra_backfill_003', 'data/raw/finra/2027-01-02/short_volume/2026-03-03.v3.txt', 'd34fc03d3793c1cbadf5323b71962e044a0a61b245413eecfda399c946749199', '2027-01-02 03:30:29.908439+00', '2027-01-02 03:30:29.928905+00', '2027-01-02 03:30:29.928905+00');
INSERT INTO public.short_sale_volume_daily_history VALUES ('2026-03-03', 'AAPL', 'CNMS', 10.500000, 0.000000, 20.000000, 0.525, 'Q', '2026-03-03 23:00:00+00', 'finra', '2027-01-02T03:30:29Z_finra_backfill_001', 'data/raw/finra/2027-01-02/short_volume/2026-03-03.txt', 'd34fc03d3793c1cbadf5323b71962e044a0a61b245413eecfda399c946749199', '2027-01-02 03:30:29.656078+00', '2027-01-02 03:30:29.795188+00', '2027-01-02 03:30:29.795188+00', '2027-01-02 03:30:29.774007+00', '2027-01-02 03:30:29.774007+00', 'data/raw/finra/2027-01-02/short_volume/2026-03-03.v2.txt');
INSERT INTO public.short_sale_volume_daily_history VALUES ('2026-03-03', 'TpC', 'CNMS', 3.000000, 0.000000, 4.000000, 0.75, 'N', '2026-03-03 23:00:00+00', 'finra', '2027-01-02T03:30:29Z_finra_backfill_001', 'data/raw/finra/2027-01-02/short_volume/2026-03-03.txt', 'd34fc03d3793c1cbadf5323b71962e044a0a61b245413eecfda399c946749199', '2027-01-02 03:30:29.656078+00', '2027-01-02 03:30:29.795188+00', '2027-01-02 03:30:29.795188+00', '2027-01-02 03:30:29.774007+00', '2027-01-02 03:30:29.774007+00', 'data/raw/finra/2027-01-02/short_volume/2026-03-03.v2.txt');
INSERT INTO public.short_sale_volume_daily_history VALUES ('2026-03-03', 'AAPL', 'CNMS', 11.000000, 0.000000, 20.000000, 0.55, 'Q', '2027-01-02 03:30:29.774007+00', 'finra', '2027-01-02T03:30:29Z_finra_backfill_002', 'data/raw/finra/2027-01-02/short_volume/2026-03-03.v2.txt', '46705a98e3dcab6490941852be2e663cc1166a18a6c94cff6db3430a83c8a677', '2027-01-02 03:30:29.774007+00', '2027-01-02 03:30:29.928905+00', '2027-01-02 03:30:29.928905+00', '2027-01-02 03:30:29.908439+00', '2027-01-02 03:30:29.908439+00', 'data/raw/finra/2027-01-02/short_volume/2026-03-03.v3.txt');
INSERT INTO public.short_sale_volume_daily_history VALUES ('2026-03-03', 'TPC', 'CNMS', 5.000000, 0.000000, 5.000000, 1, 'N', '2027-01-02 03:30:29.774007+00', 'finra', '2027-01-02T03:30:29Z_finra_backfill_002', 'data/raw/finra/2027-01-02/short_volume/2026-03-03.v2.txt', '46705a98e3dcab6490941852be2e663cc1166a18a6c94cff6db3430a83c8a677', '2027-01-02 03:30:29.774007+00', '2027-01-02 03:30:29.928905+00', '2027-01-02 03:30:29.928905+00', '2027-01-02 03:30:29.908439+00', '2027-01-02 03:30:29.908439+00', 'data/raw/finra/2027-01-02/short_volume/2026-03-03.v3.txt');
INSERT INTO public.source_checkpoints VALUES ('alpaca', 'start', 'alpaca', '{}', NULL, '2027-01-02T03:30:26Z_alpaca_backfill_001', '2027-01-02 03:30:27.635733+00', '2027-01-02 03:30:27.635733+00');
INSERT INTO public.source_checkpoints VALUES ('alpaca', 'asof', 'BRK.B', '{[2027-01-01,2027-01-02)}', NULL, '2027-01-02T03:30:26Z_alpaca_backfill_001', '2027-01-02 03:30:27.688128+00', '2027-01-02 03:30:27.688128+00');
INSERT INTO public.source_checkpoints VALUES ('alpaca', 'bars/1D/sip', 'BRK.B', '{[2026-03-03,2026-03-05)}', NULL, '2027-01-02T03:30:26Z_alpaca_backfill_001', '2027-01-02 03:30:27.688128+00', '2027-01-02 03:30:27.688128+00');
INSERT INTO public.source_checkpoints VALUES ('alpaca', 'bars/1Min/sip', 'BRK.B', '{[2026-03-03,2026-03-05)}', NULL, '2027-01-02T03:30:26Z_alpaca_backfill_001', '2027-01-02 03:30:27.688128+00', '2027-01-02 03:30:27.688128+00');
INSERT INTO public.source_checkpoints VALUES ('alpaca', 'corporate_actions', 'BRK.B', '{[2025-01-01,2027-01-01)}', NULL, '2027-01-02T03:30:26Z_alpaca_backfill_001', '2027-01-02 03:30:27.688128+00', '2027-01-02 03:30:27.688128+00');
INSERT INTO public.source_checkpoints VALUES ('fred', 'series', 'TINY', '{[2027-01-01,2027-01-02)}', '2020-03-03 07:55:01-06', '2027-01-02T03:30:28Z_fred_poll_003', '2027-01-02 03:30:28.238171+00', '2027-01-02 03:30:28.588009+00');
INSERT INTO public.source_checkpoints VALUES ('sec', 'companies', 'SYN1', '{}', '0009900001', '2027-01-02T03:30:28Z_sec_poll_001', '2027-01-02 03:30:28.773798+00', '2027-01-02 03:30:28.773798+00');
INSERT INTO public.source_checkpoints VALUES ('sec', 'submissions', '0009900001', '{[1993-01-01,2027-01-02)}', NULL, '2027-01-02T03:30:28Z_sec_poll_001', '2027-01-02 03:30:28.797103+00', '2027-01-02 03:30:28.797103+00');
INSERT INTO public.source_checkpoints VALUES ('sec', 'accessions', '0009900001-26-000009', '{[2026-03-03,2026-03-04)}', NULL, '2027-01-02T03:30:28Z_sec_poll_001', '2027-01-02 03:30:28.824605+00', '2027-01-02 03:30:28.824605+00');
INSERT INTO public.source_checkpoints VALUES ('sec', 'facts', '0009900001', '{[2027-01-01,2027-01-02)}', NULL, '2027-01-02T03:30:28Z_sec_poll_001', '2027-01-02 03:30:28.824605+00', '2027-01-02 03:30:28.824605+00');
INSERT INTO public.source_checkpoints VALUES ('sec', 'tickers', 'company_tickers', '{[2027-01-01,2027-01-02)}', NULL, '2027-01-02T03:30:28Z_sec_poll_001', '2027-01-02 03:30:28.824605+00', '2027-01-02 03:30:28.824605+00');
INSERT INTO public.source_checkpoints VALUES ('finra', 'start', 'finra', '{}', NULL, '2027-01-02T03:30:29Z_finra_backfill_001', '2027-01-02 03:30:29.657429+00', '2027-01-02 03:30:29.657429+00');
INSERT INTO public.source_checkpoints VALUES ('finra', 'short_volume', 'CNMS', '{[2026-03-03,2026-03-05)}', NULL, '2027-01-02T03:30:29Z_finra_backfill_001', '2027-01-02 03:30:29.682849+00', '2027-01-02 03:30:29.682849+00');
INSERT INTO public.source_documents VALUES ('edgar', '1bc55bc437d1f2e9d860b1aa', 'sec_artifact:0009900001-26-000009:8_k', '238b3ecfd78db55566e009aa92453141fa068e32e1f62769fddf990a1ad5d160', '[["public"]]', '3957decd9440d6a86e392e8e1fe76d11', NULL, 1, 1, 0, 1, 0, 'text/plain', '238b3ecfd78db55566e009aa92453141fa068e32e1f62769fddf990a1ad5d160', 1570, 6);
INSERT INTO public.source_documents VALUES ('edgar', 'cc1a6b249e999a4e0c5e39bf', 'sec_artifact:0009900001-26-000009:ex99_1', '2d2898d12368b6c698ffb7020724ce81d95ca28928437d0f67b619fb14b659e9', '[["public"]]', '9d1ed207a215e7c36334def0d0b53f1e', NULL, 1, 3, 0, 1, 1, 'text/plain', '2d2898d12368b6c698ffb7020724ce81d95ca28928437d0f67b619fb14b659e9', 939, 12);
INSERT INTO public.source_documents VALUES ('handbook', 'f8739c67f47003200280d600', 'pay.csv', '2c72d6b07f2137f29b56035e27629b1e113ab97b983701954eaba5ee553d4564', '[["group:staff"]]', '14 1798860630304093937 1798860630304093937 10193719', NULL, 2, 2, 2, 3, 0, 'text/csv', '2c72d6b07f2137f29b56035e27629b1e113ab97b983701954eaba5ee553d4564', 1428, 14);
INSERT INTO public.source_documents VALUES ('handbook', '07e1e845732d27e3cd2f7b79', 'broken.pdf', '38178a20b470cfd18299fb1593dd4ba706f1a83321dac051d01086efd8b7a96f', '[["group:staff"]]', '3 1798860630125481557 1798860630125481557 10193720', NULL, 1, 1, 0, 3, 1, 'application/pdf', '38178a20b470cfd18299fb1593dd4ba706f1a83321dac051d01086efd8b7a96f', 1560, 3);
INSERT INTO public.source_documents VALUES ('handbook', 'cc965f9fd191dc14b4a7c500', 'leave.md', '5d4b09f16460a48c40e7e75758d15697651cb282a0cf79f89847cf4021ff8725', '[["group:staff"]]', '18 1798860630303796927 1798860630303796927 10193713', NULL, 1, 2, 1, 3, 2, 'text/markdown', '5d4b09f16460a48c40e7e75758d15697651cb282a0cf79f89847cf4021ff8725', 1410, 18);
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (1, 'data/staging/alpaca/2026-03-04/daily_bars/BRK.B.jsonl', 'alpaca', '2026-03-04', 'market_bars_daily', '{1}', 1, 2, 1011, 1798860627697833147, 'ca37eea7d94bb221', '2027-01-02T03:30:26Z_alpaca_backfill_001', '2027-01-02 03:30:27.688128+00', '2027-01-02 03:30:27.688128+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (2, 'data/staging/alpaca/2026-03-04/intraday_bars/BRK.B_1Min.jsonl', 'alpaca', '2026-03-04', 'market_bars_intraday', '{2}', 1, 1, 515, 1798860627703696727, 'e0b8c54844d1e6e4', '2027-01-02T03:30:26Z_alpaca_backfill_001', '2027-01-02 03:30:27.688128+00', '2027-01-02 03:30:27.688128+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (3, 'data/staging/alpaca/2026-03-04/corporate_actions/BRK.B_from_2025.jsonl', 'alpaca', '2026-03-04', 'corporate_actions', '{3}', 1, 0, 0, 1798860627703908597, '2d06800538d394c2', '2027-01-02T03:30:26Z_alpaca_backfill_001', '2027-01-02 03:30:27.688128+00', '2027-01-02 03:30:27.688128+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (4, 'data/staging/alpaca/2026-03-04/daily_bars/BRK.B.jsonl', 'alpaca', '2026-03-04', 'market_bars_daily', '{4}', 1, 2, 1017, 1798860627854017247, '42714e2cc8e95760', '2027-01-02T03:30:27Z_alpaca_backfill_001', '2027-01-02 03:30:27.847722+00', '2027-01-02 03:30:27.847722+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (5, 'data/staging/alpaca/2026-03-04/corporate_actions/BRK.B_from_2025.jsonl', 'alpaca', '2026-03-04', 'corporate_actions', '{5}', 1, 1, 563, 1798860627861143647, 'e76739e274e17aae', '2027-01-02T03:30:27Z_alpaca_backfill_001', '2027-01-02 03:30:27.847722+00', '2027-01-02 03:30:27.847722+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (6, 'data/staging/alpaca/2026-03-04/daily_bars/BRK.B.jsonl', 'alpaca', '2026-03-04', 'market_bars_daily', '{6}', 1, 2, 1017, 1798860628038458037, 'a0dd2e530a3ea115', '2027-01-02T03:30:27Z_alpaca_backfill_002', '2027-01-02 03:30:28.032318+00', '2027-01-02 03:30:28.032318+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (7, 'data/staging/alpaca/2026-03-04/corporate_actions/BRK.B_from_2025.jsonl', 'alpaca', '2026-03-04', 'corporate_actions', '{7}', 1, 0, 0, 1798860628038867977, '2d06800538d394c2', '2027-01-02T03:30:27Z_alpaca_backfill_002', '2027-01-02 03:30:28.032318+00', '2027-01-02 03:30:28.032318+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (8, 'data/staging/fred/2027-01-01/series_info/TINY.jsonl', 'fred', '2027-01-01', 'macro_series', '{1}', 1, 1, 456, 1798860628242770017, '40acb10c823c32a3', '2027-01-02T03:30:28Z_fred_poll_001', '2027-01-02 03:30:28.238171+00', '2027-01-02 03:30:28.238171+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (9, 'data/staging/fred/2027-01-01/series/TINY.jsonl', 'fred', '2027-01-01', 'macro_series_observations', '{4}', 1, 2, 791, 1798860628247129457, 'd2ea1aae5bdd8bdc', '2027-01-02T03:30:28Z_fred_poll_001', '2027-01-02 03:30:28.238171+00', '2027-01-02 03:30:28.238171+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (10, 'data/staging/fred/2027-01-01/vintages/TINY.jsonl', 'fred', '2027-01-01', 'macro_series_vintages', '{4}', 1, 2, 865, 1798860628250954957, '194d0765defa2f52', '2027-01-02T03:30:28Z_fred_poll_001', '2027-01-02 03:30:28.238171+00', '2027-01-02 03:30:28.238171+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (11, 'data/staging/fred/2027-01-01/series_info/TINY.jsonl', 'fred', '2027-01-01', 'macro_series', '{5}', 1, 1, 459, 1798860628394503917, '2ca583818be4aa3f', '2027-01-02T03:30:28Z_fred_poll_002', '2027-01-02 03:30:28.389731+00', '2027-01-02 03:30:28.389731+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (12, 'data/staging/fred/2027-01-01/series/TINY.jsonl', 'fred', '2027-01-01', 'macro_series_observations', '{8}', 1, 3, 1197, 1798860628399290637, 'c121d7c661e2f304', '2027-01-02T03:30:28Z_fred_poll_002', '2027-01-02 03:30:28.389731+00', '2027-01-02 03:30:28.389731+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (13, 'data/staging/fred/2027-01-01/vintages/TINY.jsonl', 'fred', '2027-01-01', 'macro_series_vintages', '{8}', 1, 4, 1742, 1798860628405181647, '1405170f5d62011b', '2027-01-02T03:30:28Z_fred_poll_002', '2027-01-02 03:30:28.389731+00', '2027-01-02 03:30:28.389731+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (14, 'data/staging/fred/2027-01-01/series_info/TINY.jsonl', 'fred', '2027-01-01', 'macro_series', '{9}', 1, 1, 459, 1798860628592665957, '32e70f8ebfca64ce', '2027-01-02T03:30:28Z_fred_poll_003', '2027-01-02 03:30:28.588009+00', '2027-01-02 03:30:28.588009+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (15, 'data/staging/fred/2027-01-01/series/TINY.jsonl', 'fred', '2027-01-01', 'macro_series_observations', '{12}', 1, 2, 797, 1798860628597564217, 'df160dc4c3dc3817', '2027-01-02T03:30:28Z_fred_poll_003', '2027-01-02 03:30:28.588009+00', '2027-01-02 03:30:28.588009+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (16, 'data/staging/fred/2027-01-01/vintages/TINY.jsonl', 'fred', '2027-01-01', 'macro_series_vintages', '{12}', 1, 5, 2176, 1798860628601982447, 'd8088c031a988e14', '2027-01-02T03:30:28Z_fred_poll_003', '2027-01-02 03:30:28.588009+00', '2027-01-02 03:30:28.588009+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (17, 'data/staging/sec/2026-03-03/filing_headers/cik_0009900001.jsonl', 'sec', '2026-03-03', 'documents', '{7}', 1, 1, 596, 1798860628830082677, 'c05455061b92f622', '2027-01-02T03:30:28Z_sec_poll_001', '2027-01-02 03:30:28.824605+00', '2027-01-02 03:30:28.824605+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (18, 'data/staging/sec/2026-03-03/filing_parties/0009900001-26-000009.jsonl', 'sec', '2026-03-03', 'document_parties', '{7}', 1, 1, 447, 1798860628834089917, '9a5097aa2f0c4473', '2027-01-02T03:30:28Z_sec_poll_001', '2027-01-02 03:30:28.824605+00', '2027-01-02 03:30:28.824605+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (19, 'data/staging/sec/2026-03-03/exhibit_inventory/0009900001-26-000009.jsonl', 'sec', '2026-03-03', 'document_artifacts', '{7}', 1, 2, 1362, 1798860628839343897, 'b979de12ad5e1691', '2027-01-02T03:30:28Z_sec_poll_001', '2027-01-02 03:30:28.824605+00', '2027-01-02 03:30:28.824605+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (20, 'data/staging/sec/2027-01-01/xbrl_facts/cik_0009900001.jsonl', 'sec', '2027-01-01', 'xbrl_facts', '{3}', 1, 1, 555, 1798860628843691377, 'f286f3331ce92fc9', '2027-01-02T03:30:28Z_sec_poll_001', '2027-01-02 03:30:28.824605+00', '2027-01-02 03:30:28.824605+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (21, 'data/staging/sec/2027-01-01/tickers/company_tickers.jsonl', 'sec', '2027-01-01', 'sec_tickers', '{1}', 1, 1, 385, 1798860628846850857, '83201c9db663aa87', '2027-01-02T03:30:28Z_sec_poll_001', '2027-01-02 03:30:28.824605+00', '2027-01-02 03:30:28.824605+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (22, 'data/staging/sec/2026-03-03/filing_headers/cik_0009900001.jsonl', 'sec', '2026-03-03', 'documents', '{9}', 1, 1, 599, 1798860629146739787, '75dca1e732a8ff8c', '2027-01-02T03:30:29Z_sec_poll_001', '2027-01-02 03:30:29.141203+00', '2027-01-02 03:30:29.141203+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (23, 'data/staging/sec/2026-03-03/filing_parties/0009900001-26-000009.jsonl', 'sec', '2026-03-03', 'document_parties', '{9}', 1, 1, 450, 1798860629150873257, '1d7ce7084dc31fd6', '2027-01-02T03:30:29Z_sec_poll_001', '2027-01-02 03:30:29.141203+00', '2027-01-02 03:30:29.141203+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (24, 'data/staging/sec/2026-03-03/exhibit_inventory/0009900001-26-000009.jsonl', 'sec', '2026-03-03', 'document_artifacts', '{9}', 1, 2, 1365, 1798860629156003437, '62b8713dce3385fe', '2027-01-02T03:30:29Z_sec_poll_001', '2027-01-02 03:30:29.141203+00', '2027-01-02 03:30:29.141203+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (25, 'data/staging/sec/2026-03-03/filing_headers/cik_0009900001.jsonl', 'sec', '2026-03-03', 'documents', '{11}', 1, 1, 599, 1798860629458834907, '03d802f0c633ab8b', '2027-01-02T03:30:29Z_sec_poll_002', '2027-01-02 03:30:29.453073+00', '2027-01-02 03:30:29.453073+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (26, 'data/staging/sec/2026-03-03/filing_parties/0009900001-26-000009.jsonl', 'sec', '2026-03-03', 'document_parties', '{11}', 1, 1, 450, 1798860629463349657, '66f5d849292947b8', '2027-01-02T03:30:29Z_sec_poll_002', '2027-01-02 03:30:29.453073+00', '2027-01-02 03:30:29.453073+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (27, 'data/staging/sec/2026-03-03/exhibit_inventory/0009900001-26-000009.jsonl', 'sec', '2026-03-03', 'document_artifacts', '{11}', 1, 2, 1365, 1798860629468829787, 'fdb5d3c2ad0eb205', '2027-01-02T03:30:29Z_sec_poll_002', '2027-01-02 03:30:29.453073+00', '2027-01-02 03:30:29.453073+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (28, 'data/staging/finra/2026-03-03/short_volume/2026-03-03.jsonl', 'finra', '2026-03-03', 'short_sale_volume_daily', '{1}', 1, 3, 1430, 1798860629687918297, 'bdfa11bd625da8c5', '2027-01-02T03:30:29Z_finra_backfill_001', '2027-01-02 03:30:29.682849+00', '2027-01-02 03:30:29.682849+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (29, 'data/staging/finra/2026-03-04/short_volume/2026-03-04.jsonl', 'finra', '2026-03-04', 'short_sale_volume_daily', '{2}', 1, 1, 491, 1798860629688326847, '995b85245ba578a9', '2027-01-02T03:30:29Z_finra_backfill_001', '2027-01-02 03:30:29.682849+00', '2027-01-02 03:30:29.682849+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (30, 'data/staging/finra/2026-03-03/short_volume/2026-03-03.jsonl', 'finra', '2026-03-03', 'short_sale_volume_daily', '{3}', 1, 3, 1437, 1798860629800369917, '59d4f0ce178ddd3f', '2027-01-02T03:30:29Z_finra_backfill_002', '2027-01-02 03:30:29.795188+00', '2027-01-02 03:30:29.795188+00');
INSERT INTO public.staging_writes OVERRIDING SYSTEM VALUE VALUES (31, 'data/staging/finra/2026-03-03/short_volume/2026-03-03.jsonl', 'finra', '2026-03-03', 'short_sale_volume_daily', '{4}', 1, 3, 1439, 1798860629933909797, '8f6af70b50d204ab', '2027-01-02T03:30:29Z_finra_backfill_003', '2027-01-02 03:30:29.928905+00', '2027-01-02 03:30:29.928905+00');
INSERT INTO public.table_partitions VALUES ('market_bars_intraday', '{2026-03-03,BRK.B}', 'alpaca', '2026-03-03', '{2}', 1, '2027-01-02T03:30:26Z_alpaca_backfill_001', '2027-01-02 03:30:27.688128+00', '2027-01-02 03:30:27.688128+00');
INSERT INTO public.table_partitions VALUES ('market_bars_intraday', '{2026-03-04,BRK.B}', 'alpaca', '2026-03-04', '{2}', 0, '2027-01-02T03:30:26Z_alpaca_backfill_001', '2027-01-02 03:30:27.688128+00', '2027-01-02 03:30:27.688128+00');
INSERT INTO public.table_partitions VALUES ('market_bars_daily', '{2026-03-03}', 'alpaca', '2026-03-03', '{1,4,6}', 1, '2027-01-02T03:30:27Z_alpaca_backfill_002', '2027-01-02 03:30:27.688128+00', '2027-01-02 03:30:28.032318+00');
INSERT INTO public.table_partitions VALUES ('market_bars_daily', '{2026-03-04}', 'alpaca', '2026-03-04', '{1,4,6}', 1, '2027-01-02T03:30:27Z_alpaca_backfill_002', '2027-01-02 03:30:27.688128+00', '2027-01-02 03:30:28.032318+00');
INSERT INTO public.table_partitions VALUES ('corporate_actions', '{2025}', 'alpaca', '2026-03-04', '{3,5,7}', 0, '2027-01-02T03:30:27Z_alpaca_backfill_002', '2027-01-02 03:30:27.688128+00', '2027-01-02 03:30:28.032318+00');
INSERT INTO public.table_partitions VALUES ('corporate_actions', '{2026}', 'alpaca', '2026-03-04', '{3,5,7}', 0, '2027-01-02T03:30:27Z_alpaca_backfill_002', '2027-01-02 03:30:27.688128+00', '2027-01-02 03:30:28.032318+00');
INSERT INTO public.table_partitions VALUES ('corporate_actions', '{2027}', 'alpaca', '2026-03-04', '{3,5,7}', 0, '2027-01-02T03:30:27Z_alpaca_backfill_002', '2027-01-02 03:30:27.688128+00', '2027-01-02 03:30:28.032318+00');
INSERT INTO public.table_partitions VALUES ('corporate_actions', '{2028}', 'alpaca', '2026-03-04', '{3,5,7}', 0, '2027-01-02T03:30:27Z_alpaca_backfill_002', '2027-01-02 03:30:27.688128+00', '2027-01-02 03:30:28.032318+00');
INSERT INTO public.table_partitions VALUES ('macro_series', '{TINY}', 'fred', '2027-01-01', '{1,5,9}', 1, '2027-01-02T03:30:28Z_fred_poll_003', '2027-01-02 03:30:28.238171+00', '2027-01-02 03:30:28.588009+00');
INSERT INTO public.table_partitions VALUES ('macro_series_observations', '{TINY}', 'fred', '2027-01-01', '{4,8,12}', 2, '2027-01-02T03:30:28Z_fred_poll_003', '2027-01-02 03:30:28.238171+00', '2027-01-02 03:30:28.588009+00');
INSERT INTO public.table_partitions VALUES ('macro_series_vintages', '{TINY}', 'fred', '2027-01-01', '{4,8,12}', 5, '2027-01-02T03:30:28Z_fred_poll_003', '2027-01-02 03:30:28.238171+00', '2027-01-02 03:30:28.588009+00');
INSERT INTO public.table_partitions VALUES ('xbrl_facts', '{0009900001}', 'sec', '2027-01-01', '{3}', 1, '2027-01-02T03:30:28Z_sec_poll_001', '2027-01-02 03:30:28.824605+00', '2027-01-02 03:30:28.824605+00');
INSERT INTO public.table_partitions VALUES ('sec_tickers', '{company_tickers}', 'sec', '2027-01-01', '{1}', 1, '2027-01-02T03:30:28Z_sec_poll_001', '2027-01-02 03:30:28.824605+00', '2027-01-02 03:30:28.824605+00');
INSERT INTO public.table_partitions VALUES ('documents', '{sec:0009900001-26-000009}', 'sec', '2026-03-03', '{7,9,11}', 1, '2027-01-02T03:30:29Z_sec_poll_002', '2027-01-02 03:30:28.824605+00', '2027-01-02 03:30:29.453073+00');
INSERT INTO public.table_partitions VALUES ('document_parties', '{0009900001-26-000009}', 'sec', '2026-03-03', '{7,9,11}', 1, '2027-01-02T03:30:29Z_sec_poll_002', '2027-01-02 03:30:28.824605+00', '2027-01-02 03:30:29.453073+00');
INSERT INTO public.table_partitions VALUES ('document_artifacts', '{sec:0009900001-26-000009}', 'sec', '2026-03-03', '{7,9,11}', 2, '2027-01-02T03:30:29Z_sec_poll_002', '2027-01-02 03:30:28.824605+00', '2027-01-02 03:30:29.453073+00');
INSERT INTO public.table_partitions VALUES ('short_sale_volume_daily', '{2026-03-04}', 'finra', '2026-03-04', '{2}', 1, '2027-01-02T03:30:29Z_finra_backfill_001', '2027-01-02 03:30:29.682849+00', '2027-01-02 03:30:29.682849+00');
INSERT INTO public.table_partitions VALUES ('short_sale_volume_daily', '{2026-03-03}', 'finra', '2026-03-03', '{1,3,4}', 3, '2027-01-02T03:30:29Z_finra_backfill_003', '2027-01-02 03:30:29.682849+00', '2027-01-02 03:30:29.928905+00');
INSERT INTO public.xbrl_facts VALUES ('0009900001', 'us-gaap', 'Revenues', 'USD', '2025-01-01', '2025-12-31', '0009900001-26-000002', 5714237435, 2025, 'FY', '10-K', '2026-02-25', 'CY2025', '2026-02-26 04:59:59.999999+00', 'sec', '2027-01-02T03:30:28Z_sec_poll_001', 'data/raw/sec/2027-01-02/cik_0009900001/companyfacts.json', '3b345e264ebeddb24c9453a56d9443f71b3fc3cd53ae090c8f29f20aac24895e', '2027-01-02 03:30:28.787737+00', '2027-01-02 03:30:28.824605+00', '2027-01-02 03:30:28.824605+00');
SELECT pg_catalog.setval('dagster.asset_check_executions_id_seq', 1, false);
SELECT pg_catalog.setval('dagster.asset_daemon_asset_evaluations_id_seq', 1, false);
SELECT pg_catalog.setval('dagster.asset_event_tags_id_seq', 1, false);
SELECT pg_catalog.setval('dagster.asset_keys_id_seq', 1, false);
SELECT pg_catalog.setval('dagster.backfill_tags_id_seq', 1, false);
SELECT pg_catalog.setval('dagster.bulk_actions_id_seq', 1, false);
SELECT pg_catalog.setval('dagster.concurrency_limits_id_seq', 1, false);
SELECT pg_catalog.setval('dagster.concurrency_slots_id_seq', 1, false);
SELECT pg_catalog.setval('dagster.daemon_heartbeats_id_seq', 1, false);
SELECT pg_catalog.setval('dagster.dynamic_partitions_id_seq', 1, false);
SELECT pg_catalog.setval('dagster.event_logs_id_seq', 1, false);
SELECT pg_catalog.setval('dagster.instance_info_id_seq', 1, false);
SELECT pg_catalog.setval('dagster.instigators_id_seq', 1, false);
SELECT pg_catalog.setval('dagster.job_ticks_id_seq', 1, false);
SELECT pg_catalog.setval('dagster.jobs_id_seq', 1, false);
SELECT pg_catalog.setval('dagster.kvs_id_seq', 1, false);
SELECT pg_catalog.setval('dagster.pending_steps_id_seq', 1, false);
SELECT pg_catalog.setval('dagster.run_tags_id_seq', 1, false);
SELECT pg_catalog.setval('dagster.runs_id_seq', 1, false);
SELECT pg_catalog.setval('dagster.secondary_indexes_id_seq', 11, true);
SELECT pg_catalog.setval('dagster.snapshots_id_seq', 1, false);
SELECT pg_catalog.setval('public.dataset_packs_pack_seq', 4, true);
SELECT pg_catalog.setval('public.job_run_logs_number_seq', 36, true);
SELECT pg_catalog.setval('public.job_runs_number_seq', 19, true);
SELECT pg_catalog.setval('public.staging_writes_number_seq', 31, true);
ALTER TABLE ONLY dagster.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY dagster.asset_check_executions
    ADD CONSTRAINT asset_check_executions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY dagster.asset_daemon_asset_evaluations
    ADD CONSTRAINT asset_daemon_asset_evaluations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY dagster.asset_event_tags
    ADD CONSTRAINT asset_event_tags_pkey PRIMARY KEY (id);
ALTER TABLE ONLY dagster.asset_keys
    ADD CONSTRAINT asset_keys_asset_key_key UNIQUE (asset_key);
ALTER TABLE ONLY dagster.asset_keys
    ADD CONSTRAINT asset_keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY dagster.backfill_tags
    ADD CONSTRAINT backfill_tags_pkey PRIMARY KEY (id);
ALTER TABLE ONLY dagster.bulk_actions
    ADD CONSTRAINT bulk_actions_key_key UNIQUE (key);
ALTER TABLE ONLY dagster.bulk_actions
    ADD CONSTRAINT bulk_actions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY dagster.concurrency_limits
    ADD CONSTRAINT concurrency_limits_concurrency_key_key UNIQUE (concurrency_key);
ALTER TABLE ONLY dagster.concurrency_limits
    ADD CONSTRAINT concurrency_limits_pkey PRIMARY KEY (id);
ALTER TABLE ONLY dagster.concurrency_slots
    ADD CONSTRAINT concurrency_slots_pkey PRIMARY KEY (id);
ALTER TABLE ONLY dagster.daemon_heartbeats
    ADD CONSTRAINT daemon_heartbeats_daemon_type_key UNIQUE (daemon_type);
ALTER TABLE ONLY dagster.daemon_heartbeats
    ADD CONSTRAINT daemon_heartbeats_pkey PRIMARY KEY (id);
ALTER TABLE ONLY dagster.dynamic_partitions
    ADD CONSTRAINT dynamic_partitions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY dagster.event_logs
    ADD CONSTRAINT event_logs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY dagster.instance_info
    ADD CONSTRAINT instance_info_pkey PRIMARY KEY (id);
ALTER TABLE ONLY dagster.instigators
    ADD CONSTRAINT instigators_pkey PRIMARY KEY (id);
ALTER TABLE ONLY dagster.instigators
    ADD CONSTRAINT instigators_selector_id_key UNIQUE (selector_id);
ALTER TABLE ONLY dagster.job_ticks
    ADD CONSTRAINT job_ticks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY dagster.jobs
    ADD CONSTRAINT jobs_job_origin_id_key UNIQUE (job_origin_id);
ALTER TABLE ONLY dagster.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY dagster.kvs
    ADD CONSTRAINT kvs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY dagster.pending_steps
    ADD CONSTRAINT pending_steps_pkey PRIMARY KEY (id);
ALTER TABLE ONLY dagster.run_tags
    ADD CONSTRAINT run_tags_pkey PRIMARY KEY (id);
ALTER TABLE ONLY dagster.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY dagster.runs
    ADD CONSTRAINT runs_run_id_key UNIQUE (run_id);
ALTER TABLE ONLY dagster.secondary_indexes
    ADD CONSTRAINT secondary_indexes_name_key UNIQUE (name);
ALTER TABLE ONLY dagster.secondary_indexes
    ADD CONSTRAINT secondary_indexes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY dagster.snapshots
    ADD CONSTRAINT snapshots_pkey PRIMARY KEY (id);
ALTER TABLE ONLY dagster.snapshots
    ADD CONSTRAINT snapshots_snapshot_id_key UNIQUE (snapshot_id);
ALTER TABLE ONLY public.corporate_actions_history
    ADD CONSTRAINT corporate_actions_history_pkey PRIMARY KEY (process_year, symbol, action_type, action_id, superseded_by);
ALTER TABLE ONLY public.corporate_actions
    ADD CONSTRAINT corporate_actions_pkey PRIMARY KEY (process_year, symbol, action_type, action_id);
ALTER TABLE ONLY public.dataset_artifacts
    ADD CONSTRAINT dataset_artifacts_pkey PRIMARY KEY (source, artifact_key);
ALTER TABLE ONLY public.dataset_entries
    ADD CONSTRAINT dataset_entries_pkey PRIMARY KEY (source, document_id, version);
ALTER TABLE ONLY public.dataset_packs
    ADD CONSTRAINT dataset_packs_path_key UNIQUE (path);
ALTER TABLE ONLY public.dataset_packs
    ADD CONSTRAINT dataset_packs_pkey PRIMARY KEY (pack);
ALTER TABLE ONLY public.dataset_recipes
    ADD CONSTRAINT dataset_recipes_pkey PRIMARY KEY (recipe);
ALTER TABLE ONLY public.dataset_versions
    ADD CONSTRAINT dataset_versions_pkey PRIMARY KEY (source, version, kind);
ALTER TABLE ONLY public.document_artifacts_history
    ADD CONSTRAINT document_artifacts_history_pkey PRIMARY KEY (artifact_id, superseded_by);
ALTER TABLE ONLY public.document_artifacts
    ADD CONSTRAINT document_artifacts_pkey PRIMARY KEY (artifact_id);
ALTER TABLE ONLY public.document_changes
    ADD CONSTRAINT document_changes_pkey PRIMARY KEY (source, page, "position");
ALTER TABLE ONLY public.document_pages
    ADD CONSTRAINT document_pages_pkey PRIMARY KEY (source, page);
ALTER TABLE ONLY public.document_pages
    ADD CONSTRAINT document_pages_raw_path_key UNIQUE (raw_path);
ALTER TABLE ONLY public.document_parties_history
    ADD CONSTRAINT document_parties_history_pkey PRIMARY KEY (accession, cik, role, superseded_by);
ALTER TABLE ONLY public.document_parties
    ADD CONSTRAINT document_parties_pkey PRIMARY KEY (accession, cik, role);
ALTER TABLE ONLY public.document_sources
    ADD CONSTRAINT document_sources_pkey PRIMARY KEY (source);
ALTER TABLE ONLY public.documents_history
    ADD CONSTRAINT documents_history_pkey PRIMARY KEY (document_id, superseded_by);
ALTER TABLE ONLY public.documents
    ADD CONSTRAINT documents_pkey PRIMARY KEY (document_id);
ALTER TABLE ONLY public.job_run_logs
    ADD CONSTRAINT job_run_logs_pkey PRIMARY KEY (run_id, number);
ALTER TABLE ONLY public.job_run_transitions
    ADD CONSTRAINT job_run_transitions_pkey PRIMARY KEY (run_id, status);
ALTER TABLE ONLY public.job_runs
    ADD CONSTRAINT job_runs_number_key UNIQUE (number);
ALTER TABLE ONLY public.job_runs
    ADD CONSTRAINT job_runs_pkey PRIMARY KEY (run_id);
ALTER TABLE ONLY public.macro_series_history
    ADD CONSTRAINT macro_series_history_pkey PRIMARY KEY (series_id, superseded_by);
ALTER TABLE ONLY public.macro_series_observations_history
    ADD CONSTRAINT macro_series_observations_history_pkey PRIMARY KEY (series_id, observation_date, superseded_by);
ALTER TABLE ONLY public.macro_series_observations
    ADD CONSTRAINT macro_series_observations_pkey PRIMARY KEY (series_id, observation_date);
ALTER TABLE ONLY public.macro_series
    ADD CONSTRAINT macro_series_pkey PRIMARY KEY (series_id);
ALTER TABLE ONLY public.macro_series_vintages_history
    ADD CONSTRAINT macro_series_vintages_history_pkey PRIMARY KEY (series_id, observation_date, realtime_start, superseded_by);
ALTER TABLE ONLY public.macro_series_vintages
    ADD CONSTRAINT macro_series_vintages_pkey PRIMARY KEY (series_id, observation_date, realtime_start);
ALTER TABLE ONLY public.parquet_manifest
    ADD CONSTRAINT parquet_manifest_pkey PRIMARY KEY (path);
ALTER TABLE ONLY public.plug_in_tables
    ADD CONSTRAINT plug_in_tables_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.quarantine
    ADD CONSTRAINT quarantine_pkey PRIMARY KEY (quarantine_id);
ALTER TABLE ONLY public.rara_schema_version
    ADD CONSTRAINT rara_schema_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.rate_limits
    ADD CONSTRAINT rate_limits_pkey PRIMARY KEY (source);
ALTER TABLE ONLY public.raw_objects
    ADD CONSTRAINT raw_objects_pkey PRIMARY KEY (source, sequence);
ALTER TABLE ONLY public.raw_objects
    ADD CONSTRAINT raw_objects_raw_path_key UNIQUE (raw_path);
ALTER TABLE ONLY public.raw_objects
    ADD CONSTRAINT raw_objects_source_object_key_version_key UNIQUE (source, object_key, version);
ALTER TABLE ONLY public.sec_tickers_history
    ADD CONSTRAINT sec_tickers_history_pkey PRIMARY KEY (map, ticker, superseded_by);
ALTER TABLE ONLY public.sec_tickers
    ADD CONSTRAINT sec_tickers_pkey PRIMARY KEY (map, ticker);
ALTER TABLE ONLY public.short_sale_volume_daily_history
    ADD CONSTRAINT short_sale_volume_daily_history_pkey PRIMARY KEY (trade_date, symbol, facility, superseded_by);
ALTER TABLE ONLY public.short_sale_volume_daily
    ADD CONSTRAINT short_sale_volume_daily_pkey PRIMARY KEY (trade_date, symbol, facility);
ALTER TABLE ONLY public.source_checkpoints
    ADD CONSTRAINT source_checkpoints_pkey PRIMARY KEY (source, stream, entity);
ALTER TABLE ONLY public.source_documents
    ADD CONSTRAINT source_documents_pkey PRIMARY KEY (source, document_id);
ALTER TABLE ONLY public.staging_writes
    ADD CONSTRAINT staging_writes_pkey PRIMARY KEY (path, number);
ALTER TABLE ONLY public.table_partitions
    ADD CONSTRAINT table_partitions_pkey PRIMARY KEY (table_name, partition);
ALTER TABLE ONLY public.trading_days
    ADD CONSTRAINT trading_days_pkey PRIMARY KEY (trading_date);
ALTER TABLE ONLY public.xbrl_facts
    ADD CONSTRAINT xbrl_facts_cik_taxonomy_concept_unit_period_start_period_en_key UNIQUE NULLS NOT DISTINCT (cik, taxonomy, concept, unit, period_start, period_end, accession);
ALTER TABLE ONLY public.xbrl_facts_history
    ADD CONSTRAINT xbrl_facts_history_cik_taxonomy_concept_unit_period_start_p_key UNIQUE NULLS NOT DISTINCT (cik, taxonomy, concept, unit, period_start, period_end, accession, superseded_by);
CREATE INDEX idx_asset_check_executions ON dagster.asset_check_executions USING btree (asset_key, check_name, materialization_event_storage_id, partition);
CREATE UNIQUE INDEX idx_asset_check_executions_unique ON dagster.asset_check_executions USING btree (asset_key, check_name, run_id, partition);
CREATE UNIQUE INDEX idx_asset_daemon_asset_evaluations_asset_key_evaluation_id ON dagster.asset_daemon_asset_evaluations USING btree (asset_key, evaluation_id);
CREATE INDEX idx_asset_event_tags ON dagster.asset_event_tags USING btree (asset_key, key, value);
CREATE INDEX idx_asset_event_tags_event_id ON dagster.asset_event_tags USING btree (event_id);
CREATE INDEX idx_backfill_tags_backfill_id ON dagster.backfill_tags USING btree (backfill_id, id);
CREATE INDEX idx_bulk_actions ON dagster.bulk_actions USING btree (key);
CREATE INDEX idx_bulk_actions_action_type ON dagster.bulk_actions USING btree (action_type);
CREATE INDEX idx_bulk_actions_selector_id ON dagster.bulk_actions USING btree (selector_id);
CREATE INDEX idx_bulk_actions_status ON dagster.bulk_actions USING btree (status);
CREATE UNIQUE INDEX idx_dynamic_partitions ON dagster.dynamic_partitions USING btree (partitions_def_name, partition);
CREATE INDEX idx_event_type ON dagster.event_logs USING btree (dagster_event_type, id);
CREATE INDEX idx_events_by_asset ON dagster.event_logs USING btree (asset_key, dagster_event_type, id) WHERE (asset_key IS NOT NULL);
CREATE INDEX idx_events_by_asset_partition ON dagster.event_logs USING btree (asset_key, dagster_event_type, partition, id) WHERE ((asset_key IS NOT NULL) AND (partition IS NOT NULL));
CREATE INDEX idx_events_by_run_id ON dagster.event_logs USING btree (run_id, id);
CREATE INDEX idx_job_tick_status ON dagster.job_ticks USING btree (job_origin_id, status);
CREATE INDEX idx_job_tick_timestamp ON dagster.job_ticks USING btree (job_origin_id, "timestamp");
CREATE UNIQUE INDEX idx_kvs_keys_unique ON dagster.kvs USING btree (key);
CREATE UNIQUE INDEX idx_pending_steps ON dagster.pending_steps USING btree (concurrency_key, run_id, step_key);
CREATE INDEX idx_run_partitions ON dagster.runs USING btree (partition_set, partition);
CREATE INDEX idx_run_range ON dagster.runs USING btree (status, update_timestamp, create_timestamp);
CREATE INDEX idx_run_status ON dagster.runs USING btree (status);
CREATE INDEX idx_run_tags ON dagster.run_tags USING btree (key, value);
CREATE INDEX idx_run_tags_run_idx ON dagster.run_tags USING btree (run_id, id);
CREATE INDEX idx_runs_by_backfill_id ON dagster.runs USING btree (backfill_id, id);
CREATE INDEX idx_runs_by_job ON dagster.runs USING btree (pipeline_name, id);
CREATE INDEX idx_step_key ON dagster.event_logs USING btree (step_key);
CREATE INDEX idx_tick_selector_timestamp ON dagster.job_ticks USING btree (selector_id, "timestamp");
CREATE INDEX ix_asset_daemon_asset_evaluations_evaluation_id ON dagster.asset_daemon_asset_evaluations USING btree (evaluation_id);
CREATE INDEX ix_instigators_instigator_type ON dagster.instigators USING btree (instigator_type);
CREATE INDEX ix_job_ticks_job_origin_id ON dagster.job_ticks USING btree (job_origin_id);
CREATE INDEX ix_jobs_job_type ON dagster.jobs USING btree (job_type);
CREATE INDEX corporate_actions_symbol_ex_date_idx ON public.corporate_actions USING btree (symbol, ex_date);
CREATE INDEX dataset_entries_version_source_idx ON public.dataset_entries USING btree (version, source);
CREATE INDEX dataset_packs_source_logical_date_idx ON public.dataset_packs USING btree (source, logical_date);
CREATE INDEX dataset_versions_source_logical_date_idx ON public.dataset_versions USING btree (source, logical_date);
CREATE INDEX document_artifacts_document_id_sequence_idx ON public.document_artifacts USING btree (document_id, sequence);
CREATE INDEX document_artifacts_history_document_id_idx ON public.document_artifacts_history USING btree (document_id);
CREATE INDEX document_changes_document_id_idx ON public.document_changes USING btree (document_id);
CREATE INDEX document_pages_source_logical_date_idx ON public.document_pages USING btree (source, logical_date);
CREATE INDEX document_parties_cik_idx ON public.document_parties USING btree (cik);
CREATE INDEX documents_accession_idx ON public.documents USING btree (accession);
CREATE INDEX documents_cik_filing_date_idx ON public.documents USING btree (cik, filing_date);
CREATE INDEX documents_history_accession_idx ON public.documents_history USING btree (accession);
CREATE INDEX job_runs_dagster_run_id_idx ON public.job_runs USING btree (dagster_run_id);
CREATE INDEX job_runs_finished_at_idx ON public.job_runs USING btree (finished_at);
CREATE INDEX job_runs_open ON public.job_runs USING btree (number) WHERE (finished_at IS NULL);
CREATE INDEX job_runs_source_first_date_idx ON public.job_runs USING btree (source, first_date);
CREATE INDEX job_runs_source_number_idx ON public.job_runs USING btree (source, number);
CREATE INDEX parquet_manifest_table_name_partition_idx ON public.parquet_manifest USING btree (table_name, partition);
CREATE INDEX quarantine_open ON public.quarantine USING btree (source, object_key) WHERE (state = 'open'::text);
CREATE INDEX raw_objects_quarantined ON public.raw_objects USING btree (source) WHERE (state = 'quarantined'::text);
CREATE INDEX raw_objects_revising ON public.raw_objects USING btree (source, sequence) WHERE (revised_rows > 0);
CREATE INDEX raw_objects_saved ON public.raw_objects USING btree (source, sequence) WHERE (state = 'saved'::text);
CREATE INDEX raw_objects_source_logical_date_payload_bytes_idx ON public.raw_objects USING btree (source, logical_date) INCLUDE (payload_bytes);
CREATE INDEX raw_objects_source_parser_version_idx ON public.raw_objects USING btree (source, parser_version);
CREATE INDEX source_documents_problems ON public.source_documents USING btree (source) WHERE (problem IS NOT NULL);
CREATE INDEX staging_writes_inputs_idx ON public.staging_writes USING gin (inputs);
CREATE INDEX staging_writes_source_logical_date_idx ON public.staging_writes USING btree (source, logical_date);
CREATE INDEX table_partitions_inputs_idx ON public.table_partitions USING gin (inputs);
CREATE INDEX table_partitions_source_logical_date_rows_idx ON public.table_partitions USING btree (source, logical_date) INCLUDE (rows);
CREATE INDEX table_partitions_table_name_updated_at_idx ON public.table_partitions USING btree (table_name, updated_at);
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.dataset_artifacts FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();
ALTER TABLE public.dataset_artifacts ENABLE ALWAYS TRIGGER append_only;
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.dataset_entries FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();
ALTER TABLE public.dataset_entries ENABLE ALWAYS TRIGGER append_only;
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.dataset_packs FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();
ALTER TABLE public.dataset_packs ENABLE ALWAYS TRIGGER append_only;
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.dataset_recipes FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();
ALTER TABLE public.dataset_recipes ENABLE ALWAYS TRIGGER append_only;
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.dataset_versions FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();
ALTER TABLE public.dataset_versions ENABLE ALWAYS TRIGGER append_only;
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.document_changes FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();
ALTER TABLE public.document_changes ENABLE ALWAYS TRIGGER append_only;
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.document_pages FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();
ALTER TABLE public.document_pages ENABLE ALWAYS TRIGGER append_only;
CREATE TRIGGER move BEFORE UPDATE ON public.document_sources FOR EACH ROW EXECUTE FUNCTION public.document_sources_move();
CREATE TRIGGER move AFTER INSERT OR UPDATE OF status ON public.job_runs FOR EACH ROW EXECUTE FUNCTION public.job_runs_move();
CREATE TRIGGER sealed AFTER INSERT ON public.dataset_entries REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_late_entries();
ALTER TABLE public.dataset_entries ENABLE ALWAYS TRIGGER sealed;
ALTER TABLE ONLY dagster.runs
    ADD CONSTRAINT fk_runs_snapshot_id_snapshots_snapshot_id FOREIGN KEY (snapshot_id) REFERENCES dagster.snapshots(snapshot_id);
ALTER TABLE ONLY dagster.run_tags
    ADD CONSTRAINT run_tags_run_id_fkey FOREIGN KEY (run_id) REFERENCES dagster.runs(run_id) ON DELETE CASCADE;
ALTER TABLE ONLY public.dataset_packs
    ADD CONSTRAINT dataset_packs_recipe_fkey FOREIGN KEY (recipe) REFERENCES public.dataset_recipes(recipe);
ALTER TABLE ONLY public.dataset_versions
    ADD CONSTRAINT dataset_versions_recipe_fkey FOREIGN KEY (recipe) REFERENCES public.dataset_recipes(recipe);
ALTER TABLE ONLY public.job_run_logs
    ADD CONSTRAINT job_run_logs_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.job_runs(run_id) ON DELETE CASCADE;
ALTER TABLE ONLY public.job_run_transitions
    ADD CONSTRAINT job_run_transitions_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.job_runs(run_id) ON DELETE CASCADE;
