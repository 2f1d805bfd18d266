// Package faults tests the real binary in a world that goes wrong: full disks,
// damaged files, other users, clients that misbehave, limits and upgrades.
//
// The fixtures under testdata are homes that earlier releases wrote. Add this
// build's with:
//
//	go test ./internal/e2e/faults -run TestWriteFixture -fixture NAME
package faults
