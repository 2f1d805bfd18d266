package soak

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"muster/internal/crash"
	"muster/internal/testing/rig/script"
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

// points are the moments that are too short for a random kill to meet often.
var points = map[victim][]crash.Point{
	coordinator: {
		crash.BeforeStoreCommit, crash.AfterStoreCommit, crash.BeforeOffer, crash.AfterOffer,
		crash.BeforeAckCommit, crash.AfterAckCommit, crash.BeforeReceiptCommit, crash.AfterReceiptCommit,
	},
	host: {
		crash.BeforeAccept, crash.AfterAccept, crash.BeforeWrite, crash.BeforeEnter, crash.AfterWrite,
		crash.BeforeApplied, crash.AfterApplied, crash.BeforeAck, crash.AfterAck, crash.BeforeReceipt, crash.AfterReceipt,
	},
}

// errand is one message to send, and the kill that goes with it, if any.
type errand struct {
	key, text string
	victim    victim
	// fuse is how far into its window the kill comes, from 0 to 1.
	fuse float64
	// point, if set, makes the next process that reaches it kill itself there.
	point crash.Point
	// look has the person see to the view afterwards, until its queue is empty.
	look bool
}

// turns are the stand-in's answers to [endings]. The rest it answers at once.
var turns = []script.Turn{
	{Match: "think", Delay: 150 * time.Millisecond},
	{Match: "no hurry", Lag: 150 * time.Millisecond},
	{Match: "use a tool", Run: "true"},
}

var endings = []string{
	"go on", "no hurry", "think it over", "use a tool", "two\nlines", "日本語 🙂 \"$HOME\" `x`",
	strings.Repeat("more than a terminal takes in one write\n", 400) + "end",
}

// plan returns each session's errands. It tries twice the kills that must hit.
func plan(seed uint64, sessions, messages, kills int, victims []victim) [][]errand {
	random := rand.New(rand.NewPCG(seed, 0))
	errands := make([][]errand, sessions)
	for i, lot := range random.Perm(messages) {
		key := fmt.Sprintf("note-%d", i)
		e := errand{key: key, text: key + ": " + endings[random.IntN(len(endings))], fuse: random.Float64()}
		e.look = random.IntN(meanBurst) == 0 || i >= messages-sessions
		switch v := victims[lot%len(victims)]; {
		case lot < 2*kills:
			e.victim = v
		case lot < 3*kills && v != client:
			e.point = points[v][random.IntN(len(points[v]))]
		}
		errands[i%sessions] = append(errands[i%sessions], e)
	}
	return errands
}
