#!/bin/bash
# Times the indexing of a folder under wasmtime, from the upload's first byte to its acknowledgement, and compares its
# export with the native build's. PEER may name another indexer's command, which is timed in a copy of the folder.

source "$(dirname "$0")/edge.sh"

for _ in 1 2 3 4 5; do upload --fail --output /dev/null --write-out '%{time_total}\n'; done | sort -n >"$scratch/times"
echo "under wasmtime: median $(sed -n 3p "$scratch/times") s of $(xargs <"$scratch/times")"

TIMEFORMAT='native: %R s'
time "${CODEGRAPH:-$release/codegraph}" init "$scratch/project" >/dev/null 2>&1
"${CODEGRAPH:-$release/codegraph}" export --path "$scratch/project" >"$scratch/native.jsonl"
curl --silent --show-error --fail --noproxy '*' --data '{}' "$url/v1/indexes/$id/tools/export" | cmp - "$scratch/native.jsonl"
echo "the exports are the same: $(wc -l <"$scratch/native.jsonl") lines"

if [ -n "${PEER:-}" ]; then
  rm -r "$scratch/project/.codegraph"
  TIMEFORMAT='peer: %R s'
  (cd "$scratch/project" && time sh -c "$PEER" >/dev/null 2>&1 </dev/null)
fi
