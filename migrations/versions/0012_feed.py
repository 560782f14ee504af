"""The distinct ACLs of each dataset, and where its version numbers go on after a restore."""

from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE dataset_histories (
            source text COLLATE "C" PRIMARY KEY,
            first_version integer NOT NULL DEFAULT 1,
            limited_feeds bigint NOT NULL DEFAULT 0,
            limited_version integer NOT NULL DEFAULT 0
        );

        -- An ACL can be too long for an index, so its hash is the key.
        CREATE TABLE dataset_acls (
            source text COLLATE "C" NOT NULL,
            sha256 bytea NOT NULL,
            acl json NOT NULL,
            PRIMARY KEY (source, sha256)
        );
    """)
    fill = """INSERT INTO dataset_acls
        SELECT source, sha256(convert_to(acl, 'UTF8')), acl::json
        FROM (SELECT DISTINCT source, acl::text FROM {}) used ON CONFLICT DO NOTHING"""
    op.execute(fill.format("dataset_entries"))
    op.execute(f"""
        CREATE FUNCTION list_acls() RETURNS trigger LANGUAGE plpgsql SET search_path = public AS $$
        BEGIN
            {fill.format("added")};
            RETURN NULL;
        END $$;
        CREATE TRIGGER list_acls AFTER INSERT ON dataset_entries REFERENCING NEW TABLE AS added
            FOR EACH STATEMENT EXECUTE FUNCTION list_acls();
    """)
