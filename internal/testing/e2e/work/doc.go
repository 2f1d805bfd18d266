// Package work tests WorkItems and their lead from the outside: the real
// binary, real git and real checks, with the stand-in as every agent.
package work
