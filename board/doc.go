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
//	a view and what it shows   view.go, session.go, view_row.go
//	its commands               view_create.go, view_fork.go, view_approach.go, view_verdict.go, *_commands.go
//	its messages               message.go, message_queue.go
//	what its host reports      session_observe.go, session_turn_end.go, session_recovery.go, session_unresponsive.go
//	its worktree               repo_place.go, view_worktree.go, view_merge.go
//	an item and what it shows  work_item.go, work_action.go, work_run.go, work_row.go
//	its commands               work_contract.go, comment.go, work_controls.go, work_commands.go
//	its graph and gate         work_graph.go, work_proposal.go, gate_revision.go
//	its Runs                   work_staff.go, work_run_session.go, work_brief.go, work_report_hand_in.go, work_lead.go
//	its jobs                   work_jobs.go, job_result.go, work_merge.go
//	what is archived           past.go, past_prune.go
package board
