// Package faults tests the real binary in a world that goes wrong: full disks,
// damaged files, other users, clients that misbehave, limits and upgrades.
//
// The folders under testdata have a database and a journal that earlier releases
// wrote. Add this build's with:
//
//	go test ./internal/testing/e2e/faults -run TestWriteFixture -fixture NAME
//
// The archive there is a whole home with its repository and worktrees, as a
// power cut left it in the middle of work. The release that it is named after
// writes it again, if the git history has that commit, with:
//
//	go test ./internal/testing/e2e/faults -run TestWriteBusyHome -busy-home
package faults
