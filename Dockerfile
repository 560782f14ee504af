FROM python:3.13-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/rara && /opt/rara/bin/pip install --no-cache-dir "/source[celery,s3]"

FROM python:3.13-slim-bookworm
# git is for the git connector.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git openssh-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home rara \
    && install --directory --owner rara --group rara /rara
COPY --from=build /opt/rara /opt/rara
ENV PATH=/opt/rara/bin:$PATH RARA_HOME=/rara PYTHONUNBUFFERED=1
USER rara
WORKDIR /rara
CMD ["rara", "--help"]
