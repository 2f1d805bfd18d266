// Package far tests other machines through real ssh and sshd, with throwaway keys, in a network
// namespace of its own. The laptop's commands cannot read the machines' files.
//
// A short soak of the links always runs. The whole one takes minutes:
//
//	go test ./internal/testing/e2e/far -v -run Soak -soak            # with a new seed
//	go test ./internal/testing/e2e/far -v -run Soak -soak -seed 42
package far
