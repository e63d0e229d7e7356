# `docker compose up` prints a link that makes the first admin. So does `docker compose logs console`.
name: lineament

services:
  console:
    build: .
    # Any other setting, such as LINEAMENT_SECRET_KEY or LINEAMENT_OIDC_ISSUER.
    env_file:
      - path: .env
        required: false
    environment:
      DATABASE_URL: postgresql://lineament@localhost/lineament?host=/var/run/postgresql
      LINEAMENT_PUBLIC_URL: ${LINEAMENT_PUBLIC_URL:-http://127.0.0.1:${LINEAMENT_PORT:-4747}}
      PORT: "4747"
    # The console speaks plain HTTP, so other machines reach it only through a TLS proxy on this one.
    ports:
      - 127.0.0.1:${LINEAMENT_PORT:-4747}:4747
    volumes:
      - home:/data
      - socket:/var/run/postgresql
    depends_on:
      postgres:
        condition: service_healthy
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    init: true
    restart: unless-stopped
    # Requests in flight get 15 seconds, and a message on its way gets 10.
    stop_grace_period: 30s

  postgres:
    image: postgres:15-bookworm
    # With no network there is no password to keep: only a container that mounts the socket can connect.
    network_mode: none
    environment:
      POSTGRES_USER: lineament
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - database:/var/lib/postgresql/data
      - socket:/var/run/postgresql
    healthcheck:
      # Over loopback, since a temporary server answers on the socket during the first start.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=lineament]
      interval: 5s
      start_period: 60s
    # Parallel queries outgrow Docker's 64 MB.
    shm_size: 256mb
    restart: unless-stopped

volumes:
  home:
  database:
  socket:
