# From the top of the checkout: docker build --file deploy/Dockerfile --tag crazy8 .
FROM python:3.13-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/crazy8 \
    && /opt/crazy8/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

# Bookworm, because `backup` and `restore` need the client of the PostgreSQL version in compose.yaml.
FROM python:3.13-slim-bookworm
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-client-15 \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/crazy8 /opt/crazy8
RUN useradd --system --user-group --uid 888 crazy8 \
    && install --directory --owner crazy8 --group crazy8 --mode 700 /data
USER crazy8
ENV PATH=/opt/crazy8/bin:$PATH CRAZY8_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s --timeout=10s \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["crazy8", "serve", "--host", "0.0.0.0"]
