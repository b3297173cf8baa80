# For a small host: the server alone, with HTTPS and the bots inside it. See docs/deploying.md.
#   cp deploy/compose.small.yaml compose.override.yaml
services:
  wizard_website:
    profiles: [unused]
  wizard_ai:
    profiles: [unused]
  wizard_server:
    environment:
      TLS_DOMAIN: ${TLS_DOMAIN:?put the name of your site in .env}
      LISTEN_ADDR: ":8443"
      TLS_REDIRECT_ADDR: ":8080"
      TRUSTED_PROXIES: none
      AI_WORKER_ADDRS: none
      REMOTE_ADDR: ""
      REMOTE_ADVERTISE: ""
    ports: ["${HTTP_PORT:-80}:8080", "${HTTPS_PORT:-443}:8443"]

networks:
  backend:
    enable_ipv6: ${IPV6:-false}
