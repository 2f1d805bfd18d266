#!/bin/sh
# Installs the agents that the tests in this folder run.
#
#   install.sh DIR [AGENT[@VERSION]...]
#
# AGENT is claude, codex, pi, gemini or opencode (default: all). Without a
# VERSION it is the one pinned below.
#
# Afterwards DIR/bin has each agent and the Node that runs them. Point
# MUSTER_TEST_AGENTS at DIR. Needs npm, and micromamba unless the Node on PATH
# is new enough.
set -eu

node_version=26.10.0
oldest_node=24

# package AGENT[@VERSION] prints what npm is to install.
package() {
	version=
	case $1 in *@*) version=${1#*@} ;; esac
	case $1 in
	claude | claude@*) echo "@anthropic-ai/claude-code@${version:-2.1.358}" ;;
	codex | codex@*) echo "@openai/codex@${version:-0.177.3}" ;;
	pi | pi@*) echo "@earendil-works/pi-coding-agent@${version:-1.10.0}" ;;
	gemini | gemini@*) echo "@google/gemini-cli@${version:-0.72.0}" ;;
	opencode@[01].*) echo "opencode-ai@$version" ;;
	opencode | opencode@*) echo "@opencode/cli@${version:-2.2.5}" ;;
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
	name=${1%%@*}
	pin=$(package "$1")
	installed "$name" "$pin" && return
	echo "installing $pin" >&2
	rm -rf "${dir:?}/$name"
	mkdir "$dir/$name"
	PATH=$dir/bin:$PATH npm install --prefix "$dir/$name" --no-audit --no-fund --loglevel error "$pin" >&2
	ln -sf "../$name/node_modules/.bin/$name" "$dir/bin/$name"
	echo "$pin" >"$dir/$name/.pin"
}

[ $# -ge 1 ] || { echo "usage: install.sh DIR [AGENT[@VERSION]...]" >&2 && exit 2; }
mkdir -p "$1/bin"
dir=$(cd "$1" && pwd)
shift
[ $# -ge 1 ] || set -- claude codex pi gemini opencode

for agent; do package "$agent" >/dev/null; done
install_node
for agent; do install_agent "$agent"; done
