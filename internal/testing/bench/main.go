// Command bench measures a release build of muster beside tmux, and prints the
// table of docs/performance.md. It needs Linux, for /proc.
//
//	go run ./internal/testing/bench [-short] [-muster BINARY] [MEASURE...]
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"muster/internal/testing/rig"
	"muster/internal/testing/rig/sshd"
)

// measure is a group of the table's rows that share a setting.
type measure struct {
	name string
	take func(*lab) []row
}

var measures = []measure{
	{"output", absorb}, {"echo", echo}, {"flood", echoInFlood}, {"idle", idle}, {"memory", memory},
	{"send", send}, {"ls", list}, {"board", bigBoard}, {"archive", archive}, {"search", searches},
	{"commands", commands}, {"recovery", recovery}, {"gate", gate}, {"machines", machines},
}

func main() {
	if len(os.Args) > 1 && os.Args[1] == guestArgument {
		beGuest(part(os.Args[2]), os.Args[3])
		return
	}
	if len(os.Args) > 1 && os.Args[1] == drainArgument {
		beDrain(os.Args[2:])
		return
	}
	var names []string
	for _, m := range measures {
		names = append(names, m.name)
	}
	flags := flag.NewFlagSet("bench", flag.ExitOnError) // without those of the rig
	short := flags.Bool("short", false, "take a fifth of the samples")
	binary := flags.String("muster", "", "measure this `binary` rather than building one")
	flags.Usage = func() {
		fmt.Fprintf(os.Stderr, "usage: go run ./internal/testing/bench [flags] [%s]...\n", strings.Join(names, " | "))
		flags.PrintDefaults()
	}
	check(flags.Parse(os.Args[1:]))
	if slices.ContainsFunc(flags.Args(), func(name string) bool { return !slices.Contains(names, name) }) {
		flags.Usage()
		os.Exit(2)
	}
	if flags.NArg() > 0 {
		names = flags.Args()
	}
	if slices.Contains(names, "machines") {
		_, err := sshd.Find()
		if err == nil {
			err = rig.IsolateNetwork()
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, "bench: machines is left out:", err)
			names = slices.DeleteFunc(names, func(name string) bool { return name == "machines" })
		}
	}
	if err := run(names, *binary, *short); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(names []string, binary string, short bool) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case failure:
			err = problem.error
		default:
			panic(problem)
		}
	}()
	root := must(os.MkdirTemp("", "bench-"))
	defer os.RemoveAll(root)
	l := newLab(ctx, root, binary, short)
	fmt.Println(l.describe())
	printHeading()
	for _, m := range measures {
		if slices.Contains(names, m.name) {
			for _, r := range m.take(l) {
				r.print()
			}
		}
	}
	return nil
}

// failure ends the run, through the deferred calls that stop what it started.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
