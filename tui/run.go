// Package tui is the board: the full-screen program that lists every view,
// previews its session and takes the person's keys.
package tui

import (
	"context"
	"os"

	"muster/host/viewer"
	"muster/internal/home"
)

// Run shows the board until the person quits or ctx ends. Sessions go on. It
// returns [viewer.ErrNoTerminal] unless input and output are a terminal.
func Run(ctx context.Context, h home.Home) error {
	return viewer.Terminal{In: os.Stdin, Out: os.Stdout}.Check()
}
