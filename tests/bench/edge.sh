# shellcheck shell=bash disable=SC2034
# Shared by the edge benchmarks: packs the folder $1, and starts a server that stops with the script.
# EDGE and CODEGRAPH name the programs, if they are not the release builds.

set -euo pipefail
[ -d "${1:-}" ] || { echo "usage: $0 FOLDER" >&2; exit 2; }
release=$(cd "$(dirname "$0")/../.." && pwd)/target/release
scratch=$(mktemp -d)
trap 'jobs -p | xargs -r kill 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT

mkdir "$scratch/project"
tar -C "$1" --exclude=.git --exclude=.codegraph -cf - . | tar -C "$scratch/project" -xf -
tar -C "$scratch" -czf "$scratch/upload.tgz" project

mkfifo "$scratch/address"
env -u CODEGRAPH_EDGE_TOKEN "${EDGE:-$release/codegraph-edge}" --listen 127.0.0.1:0 --store "$scratch/store" \
  >"$scratch/address" 2>"$scratch/log" &
server=$!
read -r url <"$scratch/address" || { cat "$scratch/log" >&2; exit 1; }

upload() {
  curl --silent --show-error --noproxy '*' --data-binary "@$scratch/upload.tgz" "$url/v1/indexes" "$@"
}

id=$(upload --fail | cut -d '"' -f 4)
