package tui

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"muster/board"
	"muster/internal/config"
	"muster/tui/field"
)

func TestTheHelpOpensOnWhatAppliesAndFitsTheScreen(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.press("?")
		h.see("answer its dialog", "n new", ": find action", "/ search")
		h.miss("merge")
		h.miss(" more ─")
		h.press("esc D ?")
		h.see("The Diff tab", "next file")
		h.miss("n new")
	})
}

func TestTheHelpHasEveryKey(t *testing.T) {
	play(t, 200, 150, nothing, func(h *harness) {
		h.press("? tab")
		for _, b := range h.keys {
			if h.offers(&b) {
				h.see(strings.Join(b.keys, " "), b.help[:min(len(b.help), 30)])
			}
		}
	})
}

func TestTheHelpPagesToItsEndAndBack(t *testing.T) {
	play(t, 120, 40, busyDay, func(h *harness) {
		h.press("? tab")
		first := h.screen()
		h.see(" more ─")
		h.press("space space space space space")
		h.miss(" more ─")
		h.press("b b b b b")
		if h.screen() != first {
			t.Errorf("not back at the beginning:\n%s", h.screen())
		}
	})
}

func TestSearchingTheHelp(t *testing.T) {
	for typed, found := range map[string]string{"PAGER diff": "git pager", "★": "pinned", "W": "pause all", "jqb": "No key or sign"} {
		play(t, 80, 24, busyDay, func(h *harness) {
			h.press("? /")
			h.write(typed)
			h.press("enter")
			h.see(found)
			h.miss("next row")
			h.wantAsked()
		})
	}
}

func (h *harness) runByName(name string) {
	h.press(":")
	h.write(name)
	h.press("enter")
}

func TestThePaletteRunsAnActionAsItsKeyWould(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.pick(unread)
		h.runByName("Hold")
		h.wantAsked(board.Hold{View: unread})
		h.runByName("reopen")
		h.wantAsked(board.Reopen{View: unread})
		h.runByName("overrule")
		h.see("is for a WorkItem")
		h.press("esc")
		h.runByName("pager")
		h.see("this is the Diff tab")
		h.runByName("new") // whose key the tab has taken
		h.see("New session")
		h.write("a task")
		h.send(keyPress("f1"))
		h.write("editor")
		h.press("enter")
		h.see("a task, edited")
		h.press("esc esc v")
		h.runByName("pin")
		h.see("pin acts on one row")
		h.press("esc")
		h.runByName("xdxd")
		h.see("No action has those words")
		h.wantAsked()
	})
}

func TestThePaletteFindsEveryActionByItsNameWithoutItsKey(t *testing.T) {
	for _, row := range []rowID{asking, mergeable} {
		play(t, 80, 24, workDay, func(h *harness) {
			h.pick(row)
			scopes := h.scopes()
			for i := range h.keys {
				h.keys[i].keys = nil
			}
			h.openPalette()
			p := h.top().(*palette)
			for i, b := range h.keys {
				if p.search = field.NewLine(b.name); slices.Contains(scopes, b.scope) && b.name != paletteName && h.offers(&b) && p.matches()[0].binding != &h.keys[i] {
					t.Errorf("%s.%s is not the first match for its name", b.scope.table, b.name)
				}
			}
		})
	}
	play(t, 80, 24, busyDay, func(h *harness) {
		if _, problem := h.keys.remap(config.Keys{"view": {"done": {"T"}, "hold": {":"}}}); problem != "" {
			t.Fatal(problem)
		}
		h.press("ctrl+p d i g enter")
		h.see("─ Digest")
	})
}

func TestThePaletteActsOnNoRowButTheOneThatWasSeen(t *testing.T) {
	for _, meanwhile := range []func(*board.View){func(v *board.View) { v.Archived = true }, asks} {
		play(t, 80, 24, busyDay, func(h *harness) {
			h.pick(unread)
			h.press(": p i n")
			h.change(unread, meanwhile)
			h.press("enter")
			h.see("nothing was done")
			h.wantAsked()
		})
	}
}

func TestTheFooterOffersNoKeyThatIsRefused(t *testing.T) {
	for _, stage := range []func() scene{busyDay, workDay} {
		var offers []keyCase
		play(t, 80, 24, stage, func(h *harness) {
			for _, r := range h.list.all {
				h.pick(r.id)
				for _, b := range h.keys.forFooter(h.model) {
					if b.actsOnOneRow() {
						offers = append(offers, keyCase{row: r.id, keys: b.keys[0]})
					}
				}
			}
		})
		for _, o := range offers {
			play(t, 80, 24, stage, func(h *harness) {
				h.pick(o.row)
				h.press(o.keys)
				if why, refused := h.top().(*refusal); refused || h.notice.complains() {
					t.Errorf("%s offers %s: %s", o.row, o.keys, fmt.Sprint(h.notice.text, why))
				}
			})
		}
	}
}

func TestTheWorkFormBeginsInTheRepositoryThatIsMeant(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.change(asking, func(v *board.View) { v.Dir = "/src/web" })
		h.press("n tab tab x esc w") // neither the other form nor the first row has a say
		h.see("Directory     /src/api ")
		h.press("esc")
		h.fake.survey.Place = board.Place{Dir: "/src/api"} // unless the board was opened outside any repository
		h.press("w")
		h.see("Directory     /src/web ")
		h.fake.survey.Place = repository("/src/api")
		h.press("esc j w") // a row that is in none
		h.see("Directory     /src/api ")
		h.press("esc k w")
		h.see("Directory     /src/web ")
	})
}

func TestTheTourNamesAKeyThatAppliesAndIsUntried(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.miss("Press")
		h.send(outcome(func(m *model) { m.tour = newTour() }))
		h.change(asking, asksToRun("d1", "npm test"))
		h.see("Press y to allow")
		h.press("j")
		h.see("Press tab to go")
		h.press("tab i ctrl+q j tab D")
		h.see("Press esc to go back")
		h.press("esc")
		h.miss("to answer")
	})
}

func TestThePaletteAnswersOnlyADialogThatWasInSight(t *testing.T) {
	play(t, 200, 50, busyDay, func(h *harness) {
		h.change(asking, asksToRun("d1", "npm test"))
		h.see("1-9 option", "its screen", "The redirect drops")
		h.press(": a l l o w")
		h.change(asking, asksToRun("d2", "npm test"))
		h.elapse(time.Second)
		h.press("enter")
		h.see("nothing was done")
		h.press("esc ?")
		h.change(asking, asksToRun("d3", "npm publish"))
		h.elapse(time.Second)
		h.runByName("allow")
		h.wantChosen()
		h.runByName("allow")
		h.wantChosen(board.Choice{Dialog: "d3", Option: 1})
	})
}
