package board

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"
	"text/template"
	"unicode/utf8"
)

//go:embed prompts/*.tmpl
var promptFiles embed.FS

var prompts = sync.OnceValue(func() *template.Template {
	return template.Must(template.ParseFS(promptFiles, "prompts/*.tmpl"))
})

// briefing is what the templates see. Everything of unbounded size goes through
// its methods, which keep to Room.
type briefing struct {
	*Item
	Run      *Run
	Action   *Action
	Prepared JobResult
	// Told is what earlier Runs of the Action were told, and ToldOthers what the person told other writers.
	Told, ToldOthers []string
	// Handovers are the Runs of the Action that have passed it on.
	Handovers []handover
	// Cut is set if the brief has had to shorten what Prepared.WholeFile has in full.
	Cut bool
	// Room is how many bytes one long text may take.
	Room int
}

// brief gives each long text less room, until all of them fit.
func (s *State) brief(it *Item, r *Run, prepared JobResult) string {
	b := briefing{Item: it, Run: r, Action: it.Action(r.Action), Prepared: prepared, Handovers: s.handovers(it, r)}
	b.Told, b.ToldOthers = s.toldTo(it.runsBefore(r), SourceAgent, SourceUser), s.toldTo(it.otherWriters(r), SourceUser)
	whole := it.wholeTask(r)
	for b.Room = MaxBriefBytes; ; b.Room = b.Room * 3 / 4 {
		b.Cut = prepared.WholeFile != "" && render("whole", briefing{Item: it, Run: r, Action: b.Action, Room: b.Room}) != whole
		if text := render(string(r.Role), b); len(text) <= MaxBriefBytes || b.Room == 0 {
			return clip(text, MaxBriefBytes)
		}
	}
}

// wholeTask returns all that is asked of a Run, if that is so long that its brief may have to shorten it.
func (it *Item) wholeTask(r *Run) string {
	const alwaysFits, roomForAll = 2 << 10, 1 << 30
	if text := render("whole", briefing{Item: it, Run: r, Action: it.Action(r.Action), Room: roomForAll}); len(text) > alwaysFits {
		return text
	}
	return ""
}

func correction(it *Item, r *Run, problem string) string {
	return render("correction", problem) + "\n\n" + render(string(r.Role)+" report", briefing{Item: it, Run: r, Action: it.Action(r.Action), Room: MaxBriefBytes})
}

func render(name string, data any) string {
	var text strings.Builder
	if err := prompts().ExecuteTemplate(&text, name, data); err != nil {
		panic(err) // the templates are part of the program
	}
	return strings.ToValidUTF8(strings.TrimSpace(text.String()), "\uFFFD")
}

// clip keeps the start and the end of a text, and says what it left out. The rest of a quoted line stays quoted.
func clip(text string, room int) string {
	const notice = 48 // bytes, at most
	if len(text) <= max(room, notice) {
		return text
	}
	keep := max(room-notice, 0)
	end := keep * 3 / 4
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	tail := Tail(text, keep/4)
	before, mark := text[:len(text)-len(tail)], ""
	if cutLine := before[strings.LastIndexByte(before, '\n')+1:]; strings.HasPrefix(strings.TrimLeft(cutLine, " "), ">") {
		mark = "> "
	}
	return fmt.Sprintf("%s\n[… %d bytes left out …]\n%s%s", text[:end], len(before)-end, mark, tail)
}

// Long fits a text that the Run must know well.
func (b briefing) Long(text string) string { return clip(strings.TrimSpace(text), b.Room) }

// Short fits one of many texts.
func (b briefing) Short(text string) string { return clip(strings.TrimSpace(text), b.Room/8) }

// Nested is Short for a text in a list, whose own lines must not pass for entries.
func (b briefing) Nested(text string) string { return b.Short(indented(text)) }

func indented(text string) string { return strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n  ") }

// List fits texts as one bulleted list.
func (b briefing) List(texts []string) string {
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = "- " + indented(text)
	}
	return b.Long(strings.Join(items, "\n"))
}

// Inline fits several of many texts on one line.
func (b briefing) Inline(texts []string) string {
	return b.Short(Plain(strings.Join(texts, " Then: ")))
}

// Directions are what the person and the lead have told the work that counts.
func (b briefing) Directions() (all []string) {
	for _, a := range b.work() {
		all = append(all, a.Guidance...)
	}
	return all
}

// recent is the end of a list, and how much came before it.
type recent[T any] struct {
	Omitted int
	Shown   []T
}

func lastOf[T any](list []T, room int) recent[T] {
	const bytesEach, atLeast = 1024, 4
	omitted := max(len(list)-max(room/bytesEach, atLeast), 0)
	return recent[T]{omitted, list[omitted:]}
}

// Results are the completed Actions.
func (b briefing) Results() recent[*Action] {
	return lastOf(slices.DeleteFunc(b.work(), func(a *Action) bool { return a.Status != ActionSucceeded }), b.Room)
}

// Unfinished Actions are always all shown.
func (b briefing) Unfinished() []*Action {
	return slices.DeleteFunc(slices.Clone(b.Actions), (*Action).Finished)
}

// Others are the unfinished Actions that the Run should leave alone.
func (b briefing) Others() []*Action {
	return slices.DeleteFunc(b.Unfinished(), func(a *Action) bool { return a == b.Action || a.Kind != ActionImplement })
}

// Talk is the conversation, up to the remark that is to be answered.
func (b briefing) Talk() recent[Remark] {
	return lastOf(slices.DeleteFunc(slices.Clone(b.Conversation), func(r Remark) bool { return r.Unanswered }), b.Room)
}

// Remark is what the lead is to answer.
func (b briefing) Remark() string { return b.Conversation[b.Run.Turn.Remark-1].Text }

// Earlier are the findings so far.
func (b briefing) Earlier() recent[Finding] { return lastOf(b.Findings, b.Room) }

// Verified is the Action that ran the checks, or nil.
func (b briefing) Verified() *Action { return b.gateAction(ActionVerify) }

// Disputed are the disputes that a review is to answer, each behind its number.
func (b briefing) Disputed() (all []string) {
	for i, a := range b.openArguments() {
		all = append(all, fmt.Sprintf("%d. The finding: %s\nThe writer says: %s", i+1, a.Finding, a.Reason))
	}
	return all
}
