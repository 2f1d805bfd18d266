#!/bin/sh
# Installs agents, runs the conformance suite on each, and prints the table for docs/agents.md.
#
#   matrix.sh DIR [ROW...]
#
# A row is AGENT@VERSION, with :status or :hooks after it to run without those.
# The default is every row below. Each version is installed in DIR/AGENT-VERSION,
# and each row's output is left in DIR/ROW.log. The exit status is 1 if a row fails.
set -eu

rows='
claude@2.1.358 claude@2.1.358:status claude@2.1.358:hooks claude@2.1.283
codex@0.177.3 codex@0.177.3:status codex@0.177.3:hooks codex@0.160.1
pi@1.11.0
gemini@0.72.0
opencode@1.19.5 opencode@2.2.5
'

# count AGENT reads a log and prints its cells. A case that is for other agents counts as nothing.
count() {
	awk -v agent="$1" '
		$1 != "---" { next }
		{ split($3, path, "/"); test = path[1] }
		$3 == test { result[test] = $2; next }
		{ hasParts[test] = 1 }
		$3 ~ "/" agent "([/#_]|$)" && part[test] != "PASS:" { part[test] = $2 }
		END {
			for (test in result) {
				if (result[test] == "FAIL:") failed++
				else if (part[test] == "PASS:" || !hasParts[test] && result[test] == "PASS:") passed++
				else if (part[test] == "SKIP:") skipped++
			}
			printf "%d | %d | %d", passed, skipped, failed
		}'
}

[ $# -ge 1 ] || { echo "usage: matrix.sh DIR [AGENT@VERSION[:status|:hooks]...]" >&2 && exit 2; }
mkdir -p "$1"
dir=$(cd "$1" && pwd)
shift
# shellcheck disable=SC2086 # a row is one word
[ $# -ge 1 ] || set -- $rows
cd "$(dirname "$0")"

# Everything is installed first, so that a mistake in the last row shows at once.
for row; do
	echo "$row" | grep -Eqx '[a-z]+@[0-9][0-9A-Za-z.-]*(:status|:hooks)?' ||
		{ echo "matrix.sh: $row is not AGENT@VERSION[:status|:hooks]" >&2 && exit 2; }
	release=${row%:*}
	sh install.sh "$dir/${release%@*}-${release#*@}" "$release"
done

echo '| Agent | Version | Without | Cases passed | Skipped | Failed |'
echo '|---|---|---|---|---|---|'
status=0
for row; do
	release=${row%:*}
	agent=${release%@*} version=${release#*@} without=${row#"$release"} log=$dir/$row.log
	MUSTER_TEST_AGENTS=$dir/$agent-$version MUSTER_TEST_REQUIRE=$agent MUSTER_TEST_WITHOUT=${without#:} \
		go test -count=1 -v -timeout 60m . >"$log" 2>&1 || { status=1 && echo "matrix.sh: $row has failed; see $log" >&2; }
	echo "| \`$agent\` | $version | ${without#:} | $(count "$agent" <"$log") |"
done
exit $status
