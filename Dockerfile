FROM python:3.13-slim-trixie AS build
COPY . /source
RUN python -m venv /opt/rara && /opt/rara/bin/pip install --no-cache-dir "/source[celery,s3]"

FROM python:3.13-slim-trixie
# git is for the git connector. `rara backup` needs the pg_dump of the server's major version,
# which docker-compose.yml sets.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git openssh-client postgresql-client-17 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home rara \
    && install --directory --owner rara --group rara /rara
COPY --from=build /opt/rara /opt/rara
ENV PATH=/opt/rara/bin:$PATH RARA_HOME=/rara PYTHONUNBUFFERED=1
USER rara
WORKDIR /rara
CMD ["rara", "--help"]
