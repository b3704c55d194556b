#!/usr/bin/env bash
# Renames a column in a throwaway copy of the demo, and shows Plumbline repair its context with no model.
# Usage: heal.sh [PATH_TO_PLUMBLINE]
set -euo pipefail

program=${1:-plumbline}
question="DEX fees last month"
# Your own warehouse, model, keys and remote must play no part.
for name in $(compgen -e); do
    case $name in
        PLUMBLINE_CACHE_DIR | PLUMBLINE_LIBCHDB) ;;
        CLICKHOUSE_* | LLM_* | PLUMBLINE_* | AGENT_* | *_API_KEY*) unset "$name" ;;
    esac
done

folder=$(mktemp -d)
"$program" up --dir "$folder" --port 0 >"$folder/up.log" 2>&1 &
stack=$!
trap 'kill $stack 2>/dev/null || true; wait $stack || true; rm -rf "$folder"' EXIT

say() { printf '\n== %s\n' "$1"; }
show() { echo "\$ plumbline $*"; "$program" "$@"; }
# Prints a field of the newest proposal.
field() { "$program" proposals list --json | sed -n "s/^      \"$1\": \"\(.*\)\",*$/\1/p" | sed -n 1p; }

say "Starting the demo"
until PLUMBLINE_URL=$(sed -n 's/^ready //p' "$folder/up.log") && [ -n "$PLUMBLINE_URL" ]; do
    kill -0 $stack 2>/dev/null || { cat "$folder/up.log" >&2; exit 1; }
    sleep 0.2
done
export PLUMBLINE_URL
show drift
show ask "$question"

say "Someone renames a column"
rename="ALTER TABLE demo.dex_swaps RENAME COLUMN fee_usd TO pool_fee_usd"
echo "$rename"
curl --silent --show-error --fail --noproxy '*' -K "$folder/clickhouse/admin.curlrc" -d "$rename"
show ask "$question" || true

say "The drift is found"
show drift

say "The surgeon patches the context, and asks every question bank before and after"
deadline=$((SECONDS + 600))
until status=$(field status) && [ -n "$status" ] && [ "$status" != PROPOSAL_STATUS_WORKING ]; do
    [ $SECONDS -lt $deadline ] || { echo "The surgeon did not finish." >&2; exit 1; }
    sleep 0.5
done
show proposals show "$(field id)"

say "The owner approves"
show proposals approve "$(field id)"
show drift
show ask "$question" | tee "$folder/answer"
grep -q '^GOVERNED' "$folder/answer"
say "Fixed in $SECONDS seconds"
