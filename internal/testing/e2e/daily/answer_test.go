package daily

import (
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestADialogIsAnsweredFromANotification(t *testing.T) {
	w := newWorld(t)
	w.Set("notify.command", []string{w.WriteProgram("notify", `[ -z "$MUSTER_DIALOG" ] ||
		printf '%s|' "$MUSTER_DIALOG_VIEW" "$MUSTER_DIALOG" "$MUSTER_DIALOG_KIND" "$MUSTER_DIALOG_TEXT" "$MUSTER_DIALOG_OPTIONS" >> `+w.Root+"/notices")})
	w.Script(script.Turn{Match: "build", Permission: "make $(x)"}, script.Turn{Match: "meddle", Run: "muster answer v1 allow"})
	view := w.Must("new", "--agent", rig.Claude, "build")
	w.Must("send", view, "build again")
	first := *w.AwaitState(view, board.StateNeedsInput).Dialog
	w.Await("the notice", func() bool { return strings.HasSuffix(w.noted("notices"), "No|") })
	expect(w, "the notice", w.noted("notices"), "v1|"+first.ID+"|permission|Do you want to run make $(x)?|Yes\nNo|")

	other := w.Must("new", "--agent", rig.Claude, "meddle")
	if said := w.AwaitLog(other, script.Ran, 1).Text; !strings.Contains(said, "only the person can answer a dialog") {
		t.Errorf("an agent's answer gave %q", said)
	}
	w.ExpectRefusal(board.Invalid, "answer", other, "allow")
	w.ExpectRefusal(board.Invalid, "answer", view, "maybe")
	w.ExpectRefusal(board.Invalid, "answer", view, "allow", "--dialog", "")

	w.Kill(w.Status().CoordinatorPID)
	w.Must("answer", view, "allow", "--dialog", first.ID)
	w.AwaitView(view, "at the second dialog", func(v api.View) bool { return v.Dialog != nil })
	w.ExpectRefusal(board.VersionConflict, "answer", view, "allow", "--dialog", first.ID)

	behind := w.Must("send", view, "behind it")
	w.Must("answer", view, "no", "not twice")
	w.AwaitPrompts(view, "build", "build again", "not twice")
	expect(w, "what was approved", strings.Join(w.Texts(view, script.Approved), ", "), "make $(x)")
	if v := w.AwaitState(view, board.StateIdle); v.Dialog != nil || !w.Message(view, behind).Paused {
		t.Errorf("the dialog is %+v, and the follow-up %+v", v.Dialog, w.Message(view, behind))
	}
}
