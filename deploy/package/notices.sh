#!/bin/sh
# notices.sh FILE writes the licences of all that a release's binaries contain. Run it in the repository's root.
set -eu
mkdir -p "$(dirname "$1")"
exec >"$1"

# print_licences TITLE FOLDER fails if the folder has none.
print_licences() {
  status=1
  for file in "$2"/*; do
    case ${file##*/} in
    *.go) ;;
    *[Ll][Ii][Cc][Ee][Nn][CcSs][Ee]* | COPYING* | NOTICE* | PATENTS)
      printf '\n\n== %s: %s ==\n\n' "$1" "${file##*/}"
      cat "$file"
      status=0
      ;;
    esac
  done
  return $status
}

echo "The Wizard server contains these works."
print_licences "Go $(go env GOVERSION)" "$(go env GOROOT)"

# A library's package may have a licence of its own, beside that of its module.
template='{{if and .Module (not .Module.Main)}}module {{.Module.Path}}@{{.Module.Version}} {{.Module.Dir}}
{{if ne .Dir .Module.Dir}}package {{.ImportPath}} {{.Dir}}{{end}}{{end}}'
folders=$(for system in linux darwin windows; do GOOS=$system CGO_ENABLED=0 go list -buildvcs=false -deps -f "$template" ./cmd/wizard || exit; done)
printf '%s\n' "$folders" | grep . | sort -u | while read -r kind name folder; do
  if ! print_licences "$name" "$folder" && [ "$kind" = module ]; then
    echo "$name has no licence file" >&2
    exit 1
  fi
done

printf '\n\n'
cat web/public/licences.txt
