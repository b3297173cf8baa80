# Three servers, two AI workers, PostgreSQL and Caddy. From the repository's root, with POSTGRES_PASSWORD in .env:
#   docker compose -f deploy/compose.cluster.yaml --env-file .env up -d
# See docs/cluster.md.
name: wizard-cluster

x-contained: &contained
  restart: unless-stopped
  # A server takes up to 10 s to stop, and stores the last moves at the end. Some engines allow only 1 s.
  stop_grace_period: 15s
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: {max-size: 10m, max-file: "3"}

x-health: &health
  interval: 5s
  timeout: 5s
  retries: 6
  start_period: 30s

x-wizard: &wizard
  <<: *contained
  # Only wizard_1 builds it. Each further "build" would compile it again, side by side.
  image: ${COMPOSE_PROJECT_NAME}-wizard_1
  pull_policy: never
  env_file:
    - {path: ../.env, required: false}
  volumes: ["secret:/secret"]
  pids_limit: 256

x-server-settings: &server-settings
  CLUSTER_NAME: ${CLUSTER_NAME:-wizard}
  DATABASE_URL: postgres://wizard@postgres/wizard
  # Outside the URL, a password may hold any character.
  PGPASSWORD: &password ${POSTGRES_PASSWORD:?put a long random POSTGRES_PASSWORD into .env}
  BASE_PATH: /
  LISTEN_ADDR: :8080
  REMOTE_ADDR: :8090
  # It holds only the admin socket.
  DATA_DIR: /tmp/wizard
  TRUSTED_PROXIES: ${CLUSTER_NET:-172.29.78}.2
  AI_WORKER_ADDRS: wizard_ai:8090
  AI_SHARED_SECRET_FILE: /secret/shared

x-server: &server
  <<: *wizard
  command: [serve]
  # Without an owner, it would be root's and closed to this user after a restart.
  tmpfs: ["/tmp:size=16m,uid=65532,gid=65532"]
  networks: [proxy, backend]
  depends_on:
    postgres: {condition: service_healthy}
  healthcheck:
    <<: *health
    test: [CMD, wizard, health, server]
  cpus: ${SERVER_CPUS:-1.0}
  mem_limit: ${SERVER_MEMORY:-512M}
  memswap_limit: ${SERVER_MEMORY:-512M}

services:
  wizard_1:
    <<: *server
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        VERSION: ${WIZARD_VERSION:-}
    environment: {<<: *server-settings, REMOTE_ADVERTISE: "wizard_1:8090"}
  wizard_2:
    <<: *server
    environment: {<<: *server-settings, REMOTE_ADVERTISE: "wizard_2:8090"}
  wizard_3:
    <<: *server
    environment: {<<: *server-settings, REMOTE_ADVERTISE: "wizard_3:8090"}

  wizard_ai:
    <<: *wizard
    command: [worker]
    scale: 2
    environment:
      REMOTE_ADDR: :8090
      REMOTE_ADVERTISE: ""
      AI_SHARED_SECRET_FILE: /secret/shared
      # A worker reads .env too, and has no use for this.
      POSTGRES_PASSWORD: ""
    networks: [backend]
    healthcheck:
      <<: *health
      test: [CMD, wizard, health, worker]
    cpus: ${AI_CPUS:-1.0}
    mem_limit: ${AI_MEMORY:-1G}
    memswap_limit: ${AI_MEMORY:-1G}

  postgres:
    <<: *contained
    image: postgres:17-alpine
    # Started as its own user, it needs no capability.
    user: postgres
    environment:
      POSTGRES_USER: wizard
      POSTGRES_PASSWORD: *password
    volumes: ["database:/var/lib/postgresql/data"]
    tmpfs: ["/tmp:size=16m", "/var/run/postgresql:size=1m,mode=1777"]
    networks: [backend]
    healthcheck:
      <<: *health
      # Over TCP, which the server that sets the database up does not answer.
      test: [CMD, pg_isready, -q, -h, 127.0.0.1, -U, wizard]
    cpus: ${POSTGRES_CPUS:-1.0}
    mem_limit: ${POSTGRES_MEMORY:-1G}
    memswap_limit: ${POSTGRES_MEMORY:-1G}
    pids_limit: 256

  wizard_website:
    <<: *contained
    image: caddy:2.11-alpine
    entrypoint: [sh, /etc/caddy/start-caddy.sh]
    command: [caddy, run, --config, /etc/caddy/Caddyfile, --adapter, caddyfile]
    environment:
      SITE: ${DOMAIN:-${domain:-:80}}
      UPSTREAMS: wizard_1:8080 wizard_2:8080 wizard_3:8080
      HEALTH_PORT: "2080"
    ports: ["${HTTP_PORT:-80}:80", "${HTTPS_PORT:-443}:443"]
    cap_add: [NET_BIND_SERVICE]
    volumes:
      - ./Caddyfile.cluster:/etc/caddy/Caddyfile:ro
      - ./start-caddy.sh:/etc/caddy/start-caddy.sh:ro
      - certificates:/data
    tmpfs: ["/config:size=1m"]
    networks:
      public: {}
      proxy:
        # The one address that may name a client to the servers.
        ipv4_address: ${CLUSTER_NET:-172.29.78}.2
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:2080/"]
    cpus: ${WEBSITE_CPUS:-0.5}
    mem_limit: ${WEBSITE_MEMORY:-1G}
    memswap_limit: ${WEBSITE_MEMORY:-1G}
    pids_limit: 64

networks:
  public:
    enable_ipv6: ${IPV6:-false}
  proxy:
    internal: true
    ipam:
      config:
        # Addresses are handed out from the upper half, so that nobody else gets Caddy's.
        - subnet: ${CLUSTER_NET:-172.29.78}.0/24
          ip_range: ${CLUSTER_NET:-172.29.78}.128/25
  backend: {}

volumes:
  database: {}
  secret: {}
  certificates: {}
