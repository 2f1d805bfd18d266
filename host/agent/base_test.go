package agent

import (
	"testing"

	"muster/board"
)

func TestABlockedPartHidesTheStateOfTheWhole(t *testing.T) {
	reported := func(phase Phase) State { return State{Source: board.FromStatus, Phase: phase} }
	dialog := State{Source: board.FromStatus, Phase: Blocked, Dialog: board.ReasonPermission, Detail: "may I"}
	var b Base
	for _, step := range []struct {
		report string
		want   []Signal
	}{
		{"state=working", []Signal{reported(Working)}},
		{"state=working:id=a", []Signal{Progress{}}},
		{"state=blocked:id=a:kind=permission:msg=bWF5IEk=", []Signal{dialog}},
		{"state=blocked:id=b:kind=permission:msg=bWF5IEk=", []Signal{dialog}},
		{"state=idle", nil},
		{"state=clear:id=a", nil},
		{"state=done:id=b", []Signal{reported(Ready)}},
		{"state=unheard-of", nil},
		{"state=blocked:id=a/b/c:kind=permission:msg=bWF5IEk=", []Signal{dialog}},
		{"state=blocked:id=ab:kind=permission:msg=bWF5IEk=", []Signal{dialog}},
		{"state=done:id=a", []Signal{Progress{}}}, // only a clear reaches the parts beneath
		{"state=clear:id=a", nil},
		{"state=clear:id=ab", []Signal{reported(Ready)}},
	} {
		wantSignals(t, b.Status(ParseReport(step.report)), step.want...)
	}
}
