// Package board is muster's domain: views, messages and WorkItems, the commands
// that change them, and the rules that refuse those commands.
//
// It is pure. Time and settings come in with each [Request]; what must be
// stored and what must be done go out as data in the [Outcome]. The
// transcripts in testdata are its specification.
//
// # The way of a command
//
// [State.Apply] calls the command's apply method, which stands beside its type.
// That opens the rows it needs through a tx (tx.go, work_tx.go), changes only
// facts, and leaves what follows from them to tx.finish: each opened view takes
// its due steps (view_advance.go), each item follows its Runs (work_flow.go), new claims
// are made (work_claim.go), and alerts are raised (alert.go).
//
// Hosts are told what to do by an [Effect] and answer with a [Record]. Work with
// git and the shell is a [Job], which answers with a [JobResult].
//
// # Where things are
//
//	apply.go, tx.go, authority.go  the way of every command, and who may give it
//	state*.go, past*.go            the live rows, and those that are archived
//	view*.go                       a view: what it shows, its commands, its worktree
//	session*.go                    its process: orders to the host, and the host's records
//	message*.go                    its queue
//	work_*.go                      an item: its contract, graph, Runs, lead, stack and merge
//	gate_*.go                      its checks, warnings, review and revisions
//	usage*.go, digest*.go          tokens, and what has happened since a time
//	passage.go                     what is kept of all that was said
//	job*.go                        work with git and the shell, and its results
//	repo_*.go                      what views and items share: places, merges, pull requests
//	pull*.go                       a pull request once it is open: what GitHub says, and what an item does about it
package board
