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
//	clients  server.go; request.go and *_request.go make their commands, and
//	         query.go, query_subscribe.go and query_events.go answer their questions
//	the past past.go reads it from the store on demand, and past_prune.go deletes it
//	hosts    effects.go; link*.go follow a session, link_spawn.go starts it, link_sweep.go clears up
//	git      jobs.go, which hands each job to package workspace
//
// Outside the loop's goroutine, the state is reached only by do, which changes
// it, and read.
package coordinator
