# A public Wizard server: docker compose up -d
# It needs no .env. To change anything, copy .env.example to .env. See docs/deploying.md.
name: wizard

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

x-wizard: &wizard
  <<: *contained
  # Only wizard_server builds it. Each further "build" would compile it again, side by side.
  image: ${COMPOSE_PROJECT_NAME}-wizard_server
  pull_policy: never
  env_file:
    - {path: .env, required: false}
  # Without an owner, it would be root's and closed to this user after a restart.
  tmpfs: ["/tmp:size=16m,uid=65532,gid=65532"]
  pids_limit: 256

x-health: &health
  interval: 15s
  timeout: 5s
  retries: 3
  start_period: 10s

services:
  wizard_server:
    <<: *wizard
    build:
      context: .
      dockerfile: deploy/Dockerfile
      args:
        VERSION: ${WIZARD_VERSION:-}
    command: [serve]
    environment:
      LISTEN_ADDR: ${LISTEN_ADDR:-:8080}
      DATA_DIR: ${DATA_DIR:-/data}
      TRUSTED_PROXIES: ${TRUSTED_PROXIES:-${PROXY_NET:-172.29.77}.2}
      AI_WORKER_ADDRS: ${AI_WORKER_ADDRS:-wizard_ai${REMOTE_ADDR:-:8090}}
      REMOTE_ADDR: ${REMOTE_ADDR:-:8090}
      REMOTE_ADVERTISE: ${REMOTE_ADVERTISE:-wizard_server${REMOTE_ADDR:-:8090}}
      AI_SHARED_SECRET_FILE: ${AI_SHARED_SECRET_FILE:-/secret/shared}
    volumes: ["data:/data", "secret:/secret"]
    networks: [proxy, backend]
    healthcheck:
      <<: *health
      test: [CMD, wizard, health, server]
    cpus: ${SERVER_CPUS:-1.0}
    mem_limit: ${SERVER_MEMORY:-512M}
    memswap_limit: ${SERVER_MEMORY:-512M}

  wizard_ai:
    <<: *wizard
    command: [worker]
    environment:
      REMOTE_ADDR: ${REMOTE_ADDR:-:8090}
      # Each replica is reached at its own address, whatever .env says for the server.
      REMOTE_ADVERTISE: ""
      AI_SHARED_SECRET_FILE: ${AI_SHARED_SECRET_FILE:-/secret/shared}
    volumes: ["secret:/secret"]
    networks: [backend]
    healthcheck:
      <<: *health
      test: [CMD, wizard, health, worker]
    cpus: ${AI_CPUS:-1.0}
    mem_limit: ${AI_MEMORY:-1G}
    memswap_limit: ${AI_MEMORY:-1G}

  wizard_website:
    <<: *contained
    image: caddy:2.11-alpine
    entrypoint: [sh, /etc/caddy/start-caddy.sh]
    command: [caddy, run, --config, /etc/caddy/Caddyfile, --adapter, caddyfile]
    environment:
      SITE: ${DOMAIN:-${domain:-:80}}
      UPSTREAM_HOST: wizard_server
      UPSTREAM_ADDR: ${LISTEN_ADDR:-:8080}
      HEALTH_PORT: "2080"
    ports: ["${HTTP_PORT:-80}:80", "${HTTPS_PORT:-443}:443"]
    cap_add: [NET_BIND_SERVICE]
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - ./deploy/start-caddy.sh:/etc/caddy/start-caddy.sh:ro
      - certificates:/data
    tmpfs: ["/config:size=1m"]
    networks:
      public: {}
      proxy:
        # The one address that may name a client to the server.
        ipv4_address: ${PROXY_NET:-172.29.77}.2
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:2080/"]
    cpus: ${WEBSITE_CPUS:-0.5}
    mem_limit: ${WEBSITE_MEMORY:-384M}
    memswap_limit: ${WEBSITE_MEMORY:-384M}
    pids_limit: 64

networks:
  public:
    enable_ipv6: ${IPV6:-false}
  proxy:
    internal: true
    ipam:
      config:
        # Addresses are handed out from the upper half, so that nobody else gets Caddy's.
        - subnet: ${PROXY_NET:-172.29.77}.0/24
          ip_range: ${PROXY_NET:-172.29.77}.128/25
  backend: {}

volumes:
  data: {}
  secret: {}
  certificates: {}
