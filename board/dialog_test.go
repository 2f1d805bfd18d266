package board

import (
	"strings"
	"testing"
)

func TestChoosing(t *testing.T) {
	d := Dialog{ID: "v1.1.1", Options: []Option{{Label: "3"}, {Label: "Yes", Allows: true}, {Label: "Other", Writes: true}}}
	partial := d
	partial.Partial = true
	for _, c := range []struct {
		in         Dialog
		word, text string
		option     int
		refused    Code
	}{
		{d, "Allow", "", 2, ""},
		{d, "deny", "why", 0, ""},
		{d, " yES\r\n", "", 2, ""},
		{d, "2", "", 2, ""},
		{d, "3", "", 1, ""}, // a label goes first
		{d, "other", "red", 3, ""},
		{d, "other", " ", 3, Invalid},
		{d, "0", "", 0, Invalid},
		{d, "4", "", 0, Invalid},
		{d, "", "", 0, Invalid},
		{d, "deny", strings.Repeat("x", MaxAnswerBytes+1), 0, TooLarge},
		{Dialog{ID: d.ID, Kind: ReasonQuestion, Options: []Option{{Label: "Allow"}, {Label: "Deny"}}}, "Deny", "", 2, ""},
		{partial, "allow", "", 0, Invalid},
		{partial, "yes", "", 2, ""},
	} {
		if got, err := c.in.Choose(c.word, c.text); got.Option != c.option || CodeOf(err) != c.refused {
			t.Errorf("%q: got option %d, %v", c.word, got.Option, err)
		}
	}
}

func TestADialogsTextIsBoundedAndStaysText(t *testing.T) {
	got := Dialog{Text: "rm x\x1b[2K\rls\x00", Options: []Option{{Label: "Yes\x1b]0;x\a\nplease"}}}.Bounded()
	if got.Text != "rm x^[[2K^Mls^@" || got.Options[0].Label != "Yes please" || got.Partial {
		t.Errorf("got %+v", got)
	}
	got = Dialog{Text: strings.Repeat("é", MaxDialogBytes), Options: make([]Option, 2*MaxDialogOptions)}.Bounded()
	if len(got.Text) != MaxDialogBytes || !got.Partial || len(got.Options) != MaxDialogOptions {
		t.Errorf("got %d bytes and %d options", len(got.Text), len(got.Options))
	}
}
