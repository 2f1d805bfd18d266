package soak

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"muster/internal/rig/script"
)

// meanBurst is how many messages are sent, on average, before the person looks at a view.
const meanBurst = 10

// victim is a kind of process to kill.
type victim string

const (
	coordinator victim = "coordinator"
	host        victim = "host"
	client      victim = "client"
)

// errand is one message to send, and the kill that goes with it, if any.
type errand struct {
	key, text string
	victim    victim
	// fuse is how far into its window the kill comes, from 0 to 1.
	fuse float64
	// aimed begins that window when the view's host next accepts a message.
	aimed bool
	// look has the person see to the view afterwards, until its queue is empty.
	look bool
}

// turns are the stand-in's answers to [endings]. The rest it answers at once.
var turns = []script.Turn{{Match: "think", Delay: 150 * time.Millisecond}, {Match: "use a tool", Run: "true"}}

var endings = []string{
	"go on", "yes", "think it over", "use a tool", "two\nlines", "日本語 🙂 \"$HOME\" `x`",
	strings.Repeat("more than a terminal takes in one write\n", 400) + "end",
}

// plan returns each session's errands.
func plan(seed uint64, sessions, messages, kills int, victims []victim) [][]errand {
	random := rand.New(rand.NewPCG(seed, 0))
	errands := make([][]errand, sessions)
	for i, lot := range random.Perm(messages) {
		key := fmt.Sprintf("note-%d", i)
		e := errand{key: key, text: key + ": " + endings[random.IntN(len(endings))], fuse: random.Float64()}
		e.look = random.IntN(meanBurst) == 0 || i >= messages-sessions
		if lot < kills {
			e.victim, e.aimed = victims[lot%len(victims)], random.IntN(2) == 0
		}
		errands[i%sessions] = append(errands[i%sessions], e)
	}
	return errands
}
