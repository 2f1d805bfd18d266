package api

import (
	"slices"

	"muster/board"
)

// Dialog is a dialog as commands print it. Scripts depend on these names.
type Dialog struct {
	ID      string       `json:"id"`
	Kind    board.Reason `json:"kind"`
	Text    string       `json:"text"`
	Options []string     `json:"options"`
	// Descriptions has one for each option, if any has one.
	Descriptions []string `json:"descriptions,omitempty"`
	// Allow is the number of the option that "allow" stands for.
	Allow   int  `json:"allow,omitempty"`
	Partial bool `json:"partial,omitempty"`
}

func dialogOf(session board.Session) *Dialog {
	d, open := session.OpenDialog()
	if !open {
		return nil
	}
	out := &Dialog{ID: d.ID, Kind: d.Kind, Text: d.Text, Options: d.Labels(), Allow: d.Allowing(), Partial: d.Partial}
	if slices.ContainsFunc(d.Options, func(o board.Option) bool { return o.Description != "" }) {
		for _, o := range d.Options {
			out.Descriptions = append(out.Descriptions, o.Description)
		}
	}
	return out
}
