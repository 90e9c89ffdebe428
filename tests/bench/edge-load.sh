#!/bin/bash
# Asks about a folder from 64 connections for 60 s, while it is uploaded again and again. It needs wrk, curl and Linux,
# and fails on any error but a 429. The questions are about the folder's own functions.

source "$(dirname "$0")/edge.sh"

curl --silent --fail --noproxy '*' --data '{}' "$url/v1/indexes/$id/tools/export" |
  sed -En 's/^\{"type":"node".*"kind":"(function|method)","name":"([A-Za-z0-9_]+)".*/\2/p' | sort -u >"$scratch/names"

cat >"$scratch/ask.lua" <<LUA
local names, sent = {}, 0
for name in io.lines("$scratch/names") do names[#names + 1] = name end
local tools = { { "explore?format=text", "query" }, { "callers", "symbol" }, { "search", "query" }, { "node", "symbol" } }
function request()
  sent = sent + 1
  local tool, name = tools[sent % #tools + 1], names[math.random(#names)]
  return wrk.format("POST", "/v1/indexes/$id/tools/" .. tool[1], nil, '{"' .. tool[2] .. '":"' .. name .. '"}')
end
LUA

while [ ! -e "$scratch/done" ]; do upload --output /dev/null; done &
uploader=$!
while [ ! -e "$scratch/done" ]; do
  awk '/^VmRSS/ { print int($2 / 1000) }' "/proc/$server/status"
  sleep 0.2
done >"$scratch/memory" &
wrk --threads 1 --connections 64 --duration 60s --timeout 30s --latency --script "$scratch/ask.lua" "$url" | tee "$scratch/wrk"
touch "$scratch/done"
wait $uploader

awk '{ sample[NR] = $1 } END {
  printf "peak memory in each sixth of the run, MB:"
  for (i = 1; i <= NR; i++) if (sample[i] > peak[part = int((i - 1) * 6 / NR)]) peak[part] = sample[i]
  for (part = 0; part < 6; part++) printf " %d", peak[part]
  print ""
}' "$scratch/memory"
curl --silent --noproxy '*' "$url/metrics" | grep '^codegraph_requests_total' | tee "$scratch/statuses"
if grep -Ev 'status="(200|201|429)"' "$scratch/statuses" || grep 'Socket errors' "$scratch/wrk"; then
  echo "there were errors" >&2
  exit 1
fi
