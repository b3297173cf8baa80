#!/bin/sh
# Turns SITE, which is DOMAIN as somebody typed or pasted it, into Caddy's site addresses, and runs the
# arguments. Caddy itself would take the last slash of https://a.org/ for the only path to serve, and
# refuses a.org,b.org.
set -euf

sites=
for entry in $(printf %s "$SITE" | tr ',;' '  ' | tr '[:upper:]' '[:lower:]'); do
  scheme=
  case $entry in
    http://*) scheme=http:// ;; # asks for plain HTTP
  esac
  host=${entry#http://}
  host=${host#https://}
  host=${host%%[/?#]*}
  host=${host%.}
  case $scheme$host in
    "" | *: | *[\"\'\`\\\$\{\}\<\>=@]*)
      echo "DOMAIN holds \"$entry\", which is no host name: write it as in DOMAIN=wizard.example.org" >&2
      exit 2
      ;;
    *:80 | *:443) ;;
    *:[0-9]*[0-9]) echo "DOMAIN holds \"$entry\", but only Caddy's ports 80 and 443 are published: leave the port out, and set HTTPS_PORT" >&2 ;;
  esac
  case " $sites " in
    *" $scheme$host "*) ;; # Caddy refuses a name that comes twice
    *) sites="${sites:+$sites }$scheme$host" ;;
  esac
done

export SITE="${sites:-:80}"
exec "$@"
