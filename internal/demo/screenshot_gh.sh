#!/bin/sh
# Plays gh for screenshot.sh. Request 214 has passed and is approved, and CI is still running on 215.
set -eu

request() { # branch, review, conclusion
  head=$(git -C "$HOME/origin" for-each-ref --format='%(objectname)' "refs/heads/muster/$1-*")
  printf '{"state": "OPEN", "headRefOid": "%s", "reviewDecision": "%s", "commits": {"nodes": [{"commit":
    {"oid": "%s", "statusCheckRollup": {"contexts": {"nodes": [{"name": "test", "conclusion": "%s"}]}}}}]}}' "$head" "$2" "$head" "$3"
}

case $* in
"pr list"*) echo '[]' ;;
"pr create --head=muster/w2-"*) echo https://example.com/shop/shop/pull/214 ;;
"pr create"*) echo https://example.com/shop/shop/pull/215 ;;
"api graphql"*)
  printf 'HTTP/2.0 200 OK\n\n{"data": {"repository": {"squash": true'
  grep -o 'p[0-9]*: pullRequest(number: [0-9]*' | while read -r name _ number; do
    printf ', "%s": ' "${name%:}"
    if [ "$number" = 214 ]; then request w2 APPROVED SUCCESS; else request w4 REVIEW_REQUIRED ""; fi
  done
  echo '}}}'
  ;;
*) exit 1 ;;
esac
