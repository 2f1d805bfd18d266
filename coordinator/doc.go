// Package coordinator is the only writer of state. One goroutine takes every
// command, has package board decide it, stores the outcome, and only then
// answers, publishes and starts the workers that talk to hosts.
//
// Intent is stored before each effect and each effect is safe to repeat, so
// starting after a crash is the same as any other start.
//
// [Main] takes the home and runs the loop (loop.go, decide.go, schedule.go), and
// fault.go keeps one command's failure from the others. Around that:
//
//	clients  server.go; request.go and *_request.go make their commands, and
//	         query.go, subscribe.go and events.go answer their questions
//	the past past.go reads it from the store on demand, and prune.go deletes it
//	hosts    effects.go; link*.go follow a session, spawn.go starts it, sweep.go clears up
//	git      jobs.go, which hands each job to package workspace
//
// Outside the loop's goroutine, the state is reached only by do, which changes
// it, and read.
package coordinator
