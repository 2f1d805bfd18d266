package rig

import (
	"reflect"
	"strings"
	"testing"

	"muster/board"
)

// The exit codes of a command that failed, and of one that was refused.
const (
	ExitFailed  = 1
	ExitRefused = 3
)

// Expect ends the test unless two values are deeply equal.
func Expect[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s: got %#v, want %#v", what, got, want)
	}
}

// ExpectIn ends the test unless a text has all the parts.
func ExpectIn(t testing.TB, what, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Fatalf("%s: want %q in:\n%s", what, part, shorten(got))
		}
	}
}

// ExpectExit runs muster, which must end with a code, and returns its standard error.
func (r *Rig) ExpectExit(code int, args ...string) string {
	r.T.Helper()
	result := r.Run(args...)
	if result.Code != code {
		r.T.Fatalf("muster %.200q: want exit %d, got %s", args, code, result)
	}
	return result.Stderr
}

// ExpectRefusal runs muster, which must be refused with a code, and returns its standard error.
func (r *Rig) ExpectRefusal(code board.Code, args ...string) string {
	r.T.Helper()
	said := r.ExpectExit(ExitRefused, args...)
	ExpectIn(r.T, "the refusal", said, "("+string(code)+")")
	return said
}

// ExpectNotIn ends the test if a text has any of the parts.
func ExpectNotIn(t testing.TB, what, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(got, part) {
			t.Fatalf("%s: want no %q in:\n%s", what, part, shorten(got))
		}
	}
}
