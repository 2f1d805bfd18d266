package rig

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"muster/coordinator/api"
	"muster/internal/textutil"
)

// maxShownBytes bounds each part of a failure's report.
const maxShownBytes = 8 << 10

// dump describes the world of a test that has failed.
func (r *Rig) dump() string {
	var report strings.Builder
	section := func(title, body string) {
		fmt.Fprintf(&report, "\n== %s\n%s\n", title, shorten(strings.TrimRight(body, "\n")))
	}
	section("views", r.attempt("ls", "--all"))
	r.dumpWork(section)
	section("events", r.attempt("events"))
	sessions, _ := os.ReadDir(r.Home.Sessions()) // there may be none
	for _, session := range sessions {
		view, _, _ := strings.Cut(session.Name(), ".")
		section("queue of "+view, r.attempt("queue", view, "--all"))
		section("screen of "+view, r.attempt("peek", view))
		var log strings.Builder
		entries, _ := r.agents.Log(view) // what can be read will do
		for _, e := range entries {
			fmt.Fprintf(&log, "%d %s %.200q\n", e.PID, e.Kind, e.Text+string(e.Raw))
		}
		section("stand-in of "+view, log.String())
	}
	section("logs", readAll(r.Home.Log())+readAll(filepath.Join(r.Home.Sessions(), "*", "host.log")))
	return report.String()
}

// readAll joins the files that match a pattern and can be read.
func readAll(pattern string) string {
	var all []byte
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		all = append(all, data...)
	}
	return string(all)
}

// shorten leaves out the middle of a long text.
func shorten(text string) string {
	kept := textutil.ClipEnds(maxShownBytes)
	fmt.Fprint(kept, text)
	return kept.String()
}

// dumpWork describes the items of a test that has failed.
func (r *Rig) dumpWork(section func(title, body string)) {
	var items []api.Item
	_ = json.Unmarshal([]byte(r.attempt("work", "ls", "--all", "--json")), &items) // then there are none to show
	for _, it := range items {
		section("item "+it.ID.String(), r.attempt("work", "show", it.ID.String()))
	}
}
