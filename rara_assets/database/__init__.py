"""PostgreSQL: connections, migrations, the private cluster and bulk transfer."""
