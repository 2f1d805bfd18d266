package board

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Dialog is what an agent is asking the person. Its host gives it the ID, which
// no other dialog has, and a new one whenever a key may have changed it.
type Dialog struct {
	ID string `json:"id"`
	// First is the ID that it had before any key. The questions of one form share it.
	First string `json:"first,omitempty"`
	Kind  Reason `json:"kind"`
	// Text is the whole command or question, unless Partial.
	Text    string `json:"text"`
	Partial bool   `json:"partial,omitempty"`
	// Options is empty if muster cannot read them. Only keys can answer it then.
	Options []Option `json:"options,omitempty"`
}

// Option is one of the answers that a dialog offers.
type Option struct {
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
	// Allows marks the yes that holds for this once, and Denies a no to a permission.
	Allows bool `json:"allows,omitempty"`
	Denies bool `json:"denies,omitempty"`
	// Writes marks one that stands for the person's own words.
	Writes bool `json:"writes,omitempty"`
}

// The two answers that need no knowledge of a dialog's options.
const (
	WordAllow = "allow"
	WordDeny  = "deny"
)

// Choice is the person's answer to one dialog.
type Choice struct {
	Dialog string `json:"dialog"`
	// Option counts from 1. Without one, the answer is no.
	Option int `json:"option,omitempty"`
	// Text goes into an option that [Option.Writes], and otherwise follows as a message.
	Text string `json:"text,omitempty"`
}

// OpenDialog returns the dialog that a session waits at. That of a host which is
// too old to tell dialogs apart has no ID.
func (s Session) OpenDialog() (d Dialog, open bool) {
	if !s.HasDialog() || s.Status.Opening {
		return Dialog{}, false
	}
	if s.Dialog == nil {
		return Dialog{Kind: cmp.Or(s.Status.Dialog, ReasonQuestion), Text: s.Status.Detail, Partial: true}, true
	}
	return *s.Dialog, true
}

// ErrDialogGone refuses an answer that has come too late.
var ErrDialogGone = &Refusal{Code: VersionConflict, Message: "that dialog has closed or changed, so nothing was answered"}

// Answerable returns a view's dialog, or says why no [Choice] can be made in it.
// An id that is given must be its own.
func (v *View) Answerable(id string) (Dialog, error) {
	switch d, open := v.Session.OpenDialog(); {
	case open && d.ID == "":
		return d, Refuse(Invalid, "an older muster started the session of %s, and cannot tie an answer to its dialog; "+
			"attach or press keys this time, and stop and resume it to bring it up to date", v.Name)
	case id != "" && id != d.ID:
		return d, ErrDialogGone
	case !open:
		return d, Refuse(Invalid, "%s has no dialog open", v.Name)
	case len(d.Options) == 0:
		return d, Refuse(Invalid, "muster cannot read the options of this dialog of %s; attach or press keys to answer it", v.Name)
	default:
		return d, nil
	}
}

// Choose reads an answer: [WordAllow], [WordDeny], or an option's label or number.
func (d Dialog) Choose(word, text string) (Choice, error) {
	c, word := Choice{Dialog: d.ID, Text: text}, Plain(word)
	labelled := slices.IndexFunc(d.Options, func(o Option) bool { return strings.EqualFold(o.Label, word) }) + 1
	number, err := strconv.Atoi(word)
	switch allows := strings.EqualFold(word, WordAllow); {
	case strings.EqualFold(word, WordDeny) && (labelled == 0 || d.Kind != ReasonQuestion): // a question may offer that very word
	case allows && d.Partial:
		return c, Refuse(Invalid, "muster sees only a part of what is asked; attach to read it, or name an option: %s", d.listOptions())
	case allows && d.Allowing() > 0:
		c.Option = d.Allowing()
	case labelled > 0:
		c.Option = labelled
	case err == nil && number >= 1 && number <= len(d.Options):
		c.Option = number
	default:
		return c, Refuse(Invalid, "%q is no answer to this dialog; deny it, or name an option: %s", word, d.listOptions())
	}
	return c, d.Check(c)
}

// Allowing returns the number of the option that [WordAllow] stands for, or zero.
func (d Dialog) Allowing() int {
	return slices.IndexFunc(d.Options, func(o Option) bool { return o.Allows }) + 1
}

// Check refuses a choice that the dialog does not offer.
func (d Dialog) Check(c Choice) error {
	switch {
	case c.Dialog == "" || c.Dialog != d.ID:
		return ErrDialogGone
	case c.Option < 0 || c.Option > len(d.Options) || len(d.Options) == 0:
		return Refuse(Invalid, "the dialog has no such option")
	case len(c.Text) > MaxAnswerBytes:
		return Refuse(TooLarge, "the text is longer than the limit of %d KiB", MaxAnswerBytes>>10)
	case !utf8.ValidString(c.Text):
		return Refuse(Invalid, "the text is not valid UTF-8")
	case d.Chosen(c).Writes && blank(c.Text):
		return Refuse(Invalid, "%q needs a text", d.Chosen(c).Label)
	}
	return nil
}

// Chosen returns the option of a choice that has been checked.
func (d Dialog) Chosen(c Choice) Option {
	if c.Option == 0 {
		return Option{Label: WordDeny, Denies: true}
	}
	return d.Options[c.Option-1]
}

// Labels lists the options.
func (d Dialog) Labels() []string {
	labels := make([]string, len(d.Options))
	for i, o := range d.Options {
		labels[i] = o.Label
	}
	return labels
}

func (d Dialog) listOptions() string {
	const enough = 60 // characters
	listed := make([]string, len(d.Options))
	for i, o := range d.Options {
		listed[i] = fmt.Sprintf("%d %q", i+1, shorten(o.Label, enough, "…"))
	}
	return strings.Join(listed, ", ")
}

// Bounded returns the dialog with its texts within their limits, and safe to draw.
func (d Dialog) Bounded() Dialog {
	if d.Text = Visible(d.Text); len(d.Text) > MaxDialogBytes {
		d.Text, d.Partial = strings.ToValidUTF8(d.Text[:MaxDialogBytes], ""), true
	}
	d.ID, d.Kind = Summarize(d.ID), Reason(Summarize(string(d.Kind)))
	d.Options = slices.Clone(d.Options[:min(len(d.Options), MaxDialogOptions)])
	for i, o := range d.Options {
		d.Options[i].Label = shorten(Plain(o.Label), maxOptionLength, "…")
		d.Options[i].Description = shorten(Plain(o.Description), maxOptionLength, "…")
	}
	return d
}

// observeAnswer queues what the person gave with an answer. It is newer than
// the answer, so a denial does not pause it.
func (tx *tx) observeAnswer(v *View, r Record) {
	v.Alert = Alert{} // the next dialog is a new occasion, even in the same words
	tx.log(Event{Kind: Kind(r.Kind), Source: SourceUser, Detail: Summarize(r.Chosen)})
	if blank(r.Text) || tx.state.TakesInput(v) != nil {
		return
	}
	if Later(r.At, v.VerdictAt, tx.Now) {
		tx.liftVerdict(v)
	}
	m := &Message{Author: SourceUser, Text: r.Text}
	if v.Verdict != "" {
		m.Paused, m.Cause = true, MessageCause(v.Verdict)
		m.Note = m.Cause.note()
	}
	tx.enqueue(v, m)
	tx.log(Event{Kind: Send{}.Kind(), Source: SourceUser, Message: m.ID})
}
