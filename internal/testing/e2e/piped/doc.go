// Package piped tests that a client owns a terminal and nothing else: the board and
// the commands work through pipes, without sight of the home, the repositories or the transcripts.
package piped
