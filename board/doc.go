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
// That opens the rows it needs through a tx (tx.go, item_tx.go), changes only
// facts, and leaves what follows from them to tx.finish: each opened view takes
// its due steps (advance.go), each item follows its Runs (workflow.go), new claims
// are made (claim.go), and alerts are raised (alert.go).
//
// Hosts are told what to do by an [Effect] and answer with a [Record]. Work with
// git and the shell is a [Job], which answers with a [Yield].
//
// # Where things are
//
//	a view and what it shows   view.go, session.go, row.go
//	its commands               create.go, fork.go, plan_first.go, verdict.go, *_commands.go
//	its messages               message.go, queue.go
//	what its host reports      observe.go, turn_end.go, recovery.go, unresponsive.go
//	its worktree               place.go, view_worktree.go, view_merge.go
//	an item and what it shows  item.go, action.go, run.go, item_row.go
//	its commands               contract.go, comment.go, desk.go, item_commands.go
//	its graph and gate         graph.go, proposal.go, revision.go
//	its Runs                   staff.go, run_session.go, brief.go, hand_in.go, lead.go
//	its jobs                   item_jobs.go, yield.go, item_merge.go
//	what is archived           past.go, prune.go
package board
