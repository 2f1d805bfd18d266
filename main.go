// Command muster is a terminal board for many coding agents.
package main

import (
	"os"

	"muster/cli"
	"muster/coordinator"
	"muster/host"
	"muster/tui"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], cli.Parts{
		Board:       tui.Run,
		Tour:        tui.RunTour,
		CheckKeys:   tui.CheckKeys,
		Coordinator: coordinator.Main,
		Answer:      coordinator.Answer,
		Host:        host.Main,
		Hook:        host.Hook,
	}))
}
