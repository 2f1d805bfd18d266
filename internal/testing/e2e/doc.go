// Package e2e tests muster as a person or a script meets it: the real binary,
// real terminals and a real database, with the stand-in for an agent.
//
// The scripts in testdata/commands are the command line's contract.
package e2e
