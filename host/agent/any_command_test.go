package agent

import (
	"strings"
	"testing"
	"time"
)

// heeding is a keyboard whose program ends its turn during the first pause.
type heeding struct {
	typed
	adapter Adapter
}

func (k *heeding) Pause(time.Duration) { k.adapter.Status(Report{State: ReportedIdle}) }

func TestACustomAgentGetsCtrlCOnlyIfEscapeIsNotEnough(t *testing.T) {
	inTurn := func() Adapter {
		adapter := New("mine")
		adapter.Status(Report{State: ReportedWorking})
		return adapter
	}
	want := func(adapter Adapter, k interface {
		Keyboard
		String() string
	}, keys string) {
		t.Helper()
		err := adapter.Interrupt(k)
		if got := strings.ReplaceAll(k.String(), "~", ""); err != nil || got != keys {
			t.Errorf("it pressed %q (%v), want %q", got, err, keys)
		}
	}
	heeds := inTurn()
	want(heeds, &heeding{adapter: heeds}, escape)
	want(inTurn(), &typed{}, escape+ctrlC)
	want(New("mute"), &typed{}, ctrlC)
}
