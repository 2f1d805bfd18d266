package far

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"muster/internal/proc"
	"muster/internal/testing/rig"
)

var (
	whole = flag.Bool("soak", false, "send 1,000 follow-ups, and not a few")
	seed  = flag.Uint64("seed", uint64(time.Now().UnixNano()), "decides the faults, but not the system's timing")
)

var faults = []string{"cut", "down", "stalled", "stalled and cut", "relay killed", "ssh killed", "coordinator killed"}

// soak is the follow-ups to one machine. Only their sender's goroutine uses it.
type soak struct {
	laptop *laptop
	name   string
	*machine
	random *rand.Rand
	texts  []string
	// counts are of faults by their names, and of what came of them.
	counts map[string]int
}

// TestSoak sends as a person would: the same command again after each failure, with no --id. It goes by what the agents received.
func TestSoak(t *testing.T) {
	l := newLaptop(t)
	total, faultEvery := 24, 2
	if *whole {
		total, faultEvery = 1000, 5
	}
	t.Log("seed", *seed)
	var soaks []*soak
	for i, name := range []string{"one", "two", "three"} {
		s := &soak{laptop: l, name: name, machine: l.add(name), random: rand.New(rand.NewPCG(*seed, uint64(i))), counts: map[string]int{}}
		s.line.Delay(2 * time.Millisecond) // so that there is something on its way to lose
		s.Set("timing.settle", "20ms")
		s.Idle(rig.Claude)
		soaks = append(soaks, s)
	}
	for n := range total {
		s := soaks[n%len(soaks)]
		s.texts = append(s.texts, fmt.Sprintf("follow-up %d", n))
	}
	var sending sync.WaitGroup
	for _, s := range soaks {
		sending.Go(func() {
			for i, text := range s.texts {
				fault := ""
				if i%faultEvery == 1 {
					fault = faults[s.random.IntN(len(faults))]
				} else if i == 100 { // only once, since muster takes its time to give up
					fault = "stalled for good"
				}
				s.send(text, fault)
			}
		})
	}
	sending.Wait()
	for _, s := range soaks {
		for len(s.Prompts("v1")) < len(s.texts) { // each wait is for one more, however long they all take
			had := len(s.Prompts("v1"))
			s.Await("another follow-up", func() bool { return len(s.Prompts("v1")) > had || had == len(s.texts) })
		}
		s.AwaitDrained("v1", s.texts...)
		t.Logf("%s: %d follow-ups; %v", s.name, len(s.texts), s.counts)
	}
}

func (s *soak) send(text, fault string) {
	args := []string{"send", s.name + "/v1", text}
	for try := range 20 {
		job := s.laptop.Start(s.laptop.command(args...))
		if fault != "" && try == 0 {
			s.disturb(job, fault)
		}
		result := job.Wait()
		s.line.Restore()
		if result.Code == 0 {
			return
		}
		if !strings.Contains(result.Stderr, "(unreachable)") {
			s.T.Errorf("%v: %s", args, result)
			return
		}
		s.counts["run again"]++
		if s.stored(text) {
			s.counts["run again though stored"]++
		}
	}
	s.T.Errorf("%v never succeeded", args)
}

func (s *soak) stored(text string) bool {
	return strings.Contains(s.Must("queue", "v1", "--all", "--json"), `"`+text+`"`)
}

// disturb strikes once the send has moved a random number of bytes.
func (s *soak) disturb(job *rig.Job, fault string) {
	for mark := s.line.Bytes() + s.random.Int64N(bytesOfASend); s.line.Bytes() < mark && job.Running(); {
		time.Sleep(200 * time.Microsecond)
	}
	if !job.Running() {
		s.counts["between two sends"]++
	}
	s.counts[fault]++
	switch fault {
	case "cut":
		s.line.Cut()
	case "down":
		s.line.Refuse()
	case "stalled for good":
		s.line.Stall()
	case "stalled", "stalled and cut":
		s.line.Stall()
		time.Sleep(time.Duration(s.random.IntN(200)) * time.Millisecond)
		if fault != "stalled" {
			s.line.Cut()
		}
		s.line.Restore()
	case "relay killed":
		kill(s.Rig, "relay")
	case "coordinator killed":
		kill(s.Rig, "coordinator")
	case "ssh killed":
		kill(s.laptop.Rig, s.name)
	}
}

// bytesOfASend is about what one moves over a shared connection.
const bytesOfASend = 3000

// kill ends those of a rig's processes that have an argument.
func kill(r *rig.Rig, argument string) {
	for _, p := range r.Processes() {
		if slices.Contains(proc.Args(p.PID), argument) {
			proc.Signal(p, syscall.SIGKILL)
		}
	}
}
