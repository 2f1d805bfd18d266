// Package realagent tests muster against the real agents, at the versions that
// install.sh pins, and a scripted model server. It has only tests.
//
//	sh internal/testing/realagent/install.sh ~/.cache/muster-agents
//	MUSTER_TEST_AGENTS=~/.cache/muster-agents go test -timeout 30m ./internal/testing/realagent
//
// matrix.sh runs them on every version that is tested.
//
// The tests run one at a time, in a network namespace that has only loopback.
// Without the agents or the namespace they are skipped. MUSTER_TEST_REQUIRE, a
// list such as "claude,codex,pi", runs only those agents and fails instead.
package realagent
