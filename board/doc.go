// Package board is muster's domain: views, messages, the commands that change
// them and the rules that refuse those commands.
//
// It is pure. Time and settings come in with each [Request]; what must be
// stored and what must be done go out as data in the [Outcome]. The
// transcripts in testdata are its specification.
package board
