# Copy env.example to .env and fill it in, then: docker compose up --detach --build
name: crazy8

x-site: &site
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgresql://crazy8:${POSTGRES_PASSWORD:?set it in .env}@postgres/crazy8
    REDIS_URL: redis://redis/0
  volumes:
    - site:/data # shared, so that every process has the same secret key
    - ./backups:/backups # outside Docker's volumes, so that it outlives them
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  # One process uses about one core. To add one, name it here and in UPSTREAMS.
  site1: *site
  site2: *site

  caddy:
    image: caddy:2
    restart: unless-stopped
    # The only published ports: the site believes the client address that it is handed.
    ports: ["80:80", "443:443", "443:443/udp"]
    environment:
      CRAZY8_URL: ${CRAZY8_URL:?set it in .env}
      UPSTREAMS: site1:8000 site2:8000
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

  postgres:
    image: postgres:15 # the same version as the client in the Dockerfile
    restart: unless-stopped
    environment:
      POSTGRES_USER: crazy8
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which is off while the image is still creating the database.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "crazy8"]
      interval: 3s
      retries: 20

  redis:
    image: redis:7
    restart: unless-stopped
    command: ["redis-server", "--save", ""] # it holds nothing that needs keeping

networks:
  default:
    # Without IPv6 here, Docker relays IPv6 clients from one address of its own, and they share a rate limit.
    enable_ipv6: true
    ipam:
      config:
        - subnet: fdc8:a2e8:8888::/64

volumes:
  certificates:
  database:
  site:
