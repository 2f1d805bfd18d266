// Package workspace does the board's jobs: it makes and removes worktrees, runs
// setup and check commands, commits, and merges.
//
// Any job may be cut off and run again. So before each step that cannot simply
// be repeated, a note goes into the worktree's git directory, from which the
// next job finishes or undoes it.
//
// [Runner.Run] hands each task to a function in tasks.go, verify.go, stage.go, land.go
// or tidy.go. Those work on a repository, which makes and removes worktrees and
// branches; on one worktree, which commits and merges; or on the repository's
// checkout, in which the checks run.
//
// The rest needs no runner, and answers the coordinator's queries: [Locate],
// [ReadRepoConfig], [Suggest] and the diffs.
package workspace
