// Package soak sends thousands of follow-ups through the real binary to
// stand-in agents, while it kills coordinators, hosts and clients. It goes by
// what the agents received, never by what muster says of itself.
//
// It takes minutes, so it runs only when asked:
//
//	go test ./internal/testing/soak -v -soak                 # with a new seed
//	go test ./internal/testing/soak -v -soak -seed 42 -run Soak/everything
//
// A seed decides the messages and the kills, but not the system's timing.
package soak
