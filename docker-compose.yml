# Put POSTGRES_PASSWORD=... in a file named .env beside this one, then: docker compose up --build
services:
  app:
    build: .
    command: ["eigenwalker", "serve", "--host", "0.0.0.0", "--workers", "${WORKERS:-2}"]
    environment:
      EIGENWALKER_DATABASE_URL: postgresql://eigenwalker@database/eigenwalker
      # Outside the URL, the password needs no escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env; there is no default.}
      EIGENWALKER_ROOT_PATH: ${EIGENWALKER_ROOT_PATH:-}
      EIGENWALKER_PUBLIC_URL: ${EIGENWALKER_PUBLIC_URL:-}
      # A proxy on the host arrives from Docker's bridge, whose address is in one of these networks. Nobody else
      # can connect while the port below is on 127.0.0.1.
      EIGENWALKER_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,${EIGENWALKER_TRUSTED_PROXIES:-127.0.0.1}
    ports:
      - "127.0.0.1:${PORT:-8000}:8000"
    volumes:
      - data:/data
    depends_on:
      database:
        condition: service_healthy
    restart: unless-stopped

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: eigenwalker
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env; there is no default.}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets up a new database listens only on its socket.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "eigenwalker"]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  data:
  database:
