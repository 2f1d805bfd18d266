// Package sim is a deterministic simulation of muster: the real rules of package
// board and the real delivery machine, between a simulated person, disk, network,
// agent and git. Messages are lost, delayed and repeated, and processes crash.
//
// A seed decides a run entirely:
//
//	go test ./internal/testing/sim -run Promises -seed 42 -v    # one run, with its trace
//	go test ./internal/testing/sim -run Work -runs 20000        # many
package sim
