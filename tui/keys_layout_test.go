package tui

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/host/protocol"
)

func placed(code, base rune, mod tea.KeyMod, text string) tea.KeyPressMsg {
	return tea.KeyPressMsg{Code: code, BaseCode: base, Mod: mod, Text: text}
}

func TestKeysGoByTheirPlaceOnlyOnALayoutThatIsNotLatin(t *testing.T) {
	play(t, 120, 40, busyDay, func(h *harness) {
		for _, c := range []struct {
			key  tea.KeyPressMsg
			want string
		}{
			{placed('о', 'j', 0, "о"), "down"},
			{placed('п', 'g', tea.ModShift, "П"), "bottom"},
			{placed('.', '/', 0, "."), "filter"},
			{placed('.', '/', tea.ModShift, ","), "help"},
			{placed('ξ', 'j', 0, "ξ"), "down"},
			{placed(';', 'q', 0, ";"), "quit"},
			{placed('j', 'c', 0, "j"), "down"}, // Dvorak
			{placed('\'', 'q', 0, "'"), ""},
		} {
			var got string
			if b := h.bindingFor(h.keyboard.take(c.key)); b != nil {
				got = b.name
			}
			if got != c.want {
				t.Errorf("%q at %q does %q, want %q", c.key.Text, c.key.BaseCode, got, c.want)
			}
		}
	})
}

func TestAShortcutOfAnotherLayoutReachesASessionAsTheSameShortcut(t *testing.T) {
	var k keyboard
	for key, want := range map[tea.KeyPressMsg]protocol.Key{
		placed('ψ', 'c', tea.ModCtrl, ""): {Name: "C-c"},
		placed('с', 0, tea.ModCtrl, ""):   {Name: "C-c"},
		placed('с', 'c', 0, "с"):          {Text: "с"},
	} {
		if got, _ := sessionKey(k.take(key)); got != want {
			t.Errorf("%+v: got %+v, want %+v", tea.Key(key), got, want)
		}
	}
}

// wantCursorAfter checks that the terminal's cursor, where an input method composes, follows a text.
func (h *harness) wantCursorAfter(text string) {
	h.t.Helper()
	cursor := h.View().Cursor
	if cursor == nil {
		h.t.Fatalf("there is no cursor:\n%s", h.screen())
	}
	if before := h.theme.Method.Truncate(strings.Split(h.screen(), "\n")[cursor.Y], cursor.X, ""); !strings.HasSuffix(before, text) || h.theme.Width(before) != cursor.X {
		h.t.Errorf("the cursor is after %q, want %q", before, text)
	}
}

func TestTheCursorIsAtTheTextInEveryBox(t *testing.T) {
	for _, opening := range []string{"space", "/", "r", "n", "n tab tab", "w", "w tab", "b /"} {
		for _, repeats := range []int{1, 30} {
			play(t, 120, 40, busyDay, func(h *harness) {
				h.press(opening)
				h.send(tea.PasteMsg{Content: strings.Repeat("日本語 é", repeats) + "終わり"})
				h.wantCursorAfter("り")
				h.press("left")
				h.wantCursorAfter("わ")
			})
		}
	}
}

func TestTypingIntoThePreviewPutsTheCursorAtTheSessionsEvenIfThatIsHidden(t *testing.T) {
	for _, line := range []string{"> 日本語", "> " + strings.Repeat("日本語", 18)} {
		play(t, 80, 24, func() scene {
			s := busyDay()
			screen := protocol.Screen{Size: board.Size{Cols: 120, Rows: 40}, Rows: make([]string, 40), Cursor: protocol.Cursor{X: 2 + (len(line)-2)/3*2, Y: 30}}
			screen.Rows[0], screen.Rows[30], screen.Rows[39] = "said", line, "status"
			s.screens[working] = screen
			return s
		}, func(h *harness) {
			h.pick(working)
			h.press("i")
			h.wantCursorAfter("本語")
		})
	}
}
