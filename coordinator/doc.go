// Package coordinator is the only writer of state. One goroutine takes every
// command, has package board decide it, stores the outcome, and only then
// answers, publishes and starts the workers that talk to hosts.
//
// Intent is stored before each effect and each effect is safe to repeat, so
// starting after a crash is the same as any other start.
//
// [Main] takes the home and runs the loop (loop.go, loop_decide.go, loop_schedule.go), and
// loop_fault.go keeps one command's failure from the others. Around that:
//
//	server.go    takes the clients' connections
//	request*.go  make their commands
//	query*.go    answer their questions, about the state and about the machine
//	past*.go     read archived rows from the store on demand, and prune them
//	effects.go   carries out effects, for which link*.go start, follow and clear up after a host
//	jobs.go      hands each job to package workspace
//
// Outside the loop's goroutine, the state is reached only by do, which changes
// it, and read.
package coordinator
