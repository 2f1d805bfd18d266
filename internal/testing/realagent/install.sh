#!/bin/sh
# Installs the agents that the tests in this folder run, at pinned versions.
#
#   install.sh DIR [AGENT...]      AGENT: claude codex pi gemini opencode (default: all)
#
# Afterwards DIR/bin has each agent and the Node that runs them. Point
# MUSTER_TEST_AGENTS at DIR. Needs npm, and micromamba unless the Node on PATH
# is new enough.
set -eu

node_version=26.10.0
oldest_node=24

package() {
	case $1 in
	claude) echo @anthropic-ai/claude-code@2.1.358 ;;
	codex) echo @openai/codex@0.177.3 ;;
	pi) echo @earendil-works/pi-coding-agent@1.10.0 ;;
	gemini) echo @google/gemini-cli@0.72.0 ;;
	opencode) echo opencode-ai@1.19.5 ;;
	*) echo "install.sh: unknown agent $1" >&2 && exit 2 ;;
	esac
}

# installed NAME PIN: whether NAME was completely installed at PIN.
installed() { [ -x "$dir/bin/$1" ] && [ "$(cat "$dir/$1/.pin" 2>/dev/null)" = "$2" ]; }

install_node() {
	installed node $node_version && return
	rm -rf "${dir:?}/node"
	if command -v micromamba >/dev/null; then
		micromamba create --quiet --yes --prefix "$dir/node" --override-channels --channel conda-forge nodejs=$node_version
		ln -sf ../node/bin/node "$dir/bin/node"
	elif [ "$(node -p 'parseInt(process.versions.node)' 2>/dev/null || echo 0)" -ge $oldest_node ]; then
		mkdir "$dir/node"
		ln -sf "$(node -p process.execPath)" "$dir/bin/node"
	else
		echo "install.sh: needs micromamba, or Node $oldest_node or newer" >&2
		exit 1
	fi
	echo $node_version >"$dir/node/.pin"
}

install_agent() {
	pin=$(package "$1")
	installed "$1" "$pin" && return
	echo "installing $pin"
	rm -rf "${dir:?}/$1"
	mkdir "$dir/$1"
	PATH=$dir/bin:$PATH npm install --prefix "$dir/$1" --no-audit --no-fund --loglevel error "$pin"
	ln -sf "../$1/node_modules/.bin/$1" "$dir/bin/$1"
	echo "$pin" >"$dir/$1/.pin"
}

[ $# -ge 1 ] || { echo "usage: install.sh DIR [AGENT...]" >&2 && exit 2; }
mkdir -p "$1/bin"
dir=$(cd "$1" && pwd)
shift
[ $# -ge 1 ] || set -- claude codex pi gemini opencode

for agent; do package "$agent" >/dev/null; done
install_node
for agent; do install_agent "$agent"; done
