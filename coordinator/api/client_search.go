package api

import (
	"cmp"
	"context"
	"time"

	"muster/board"
)

// These read what was said. Each is the last request on its connection.
const (
	OpSearch  Op = "search"  // Search's Text and Limit
	OpPassage Op = "passage" // Search's Passage, or else ReplyTo
)

// How many hits a search has, unless it asks for another number, and at most.
const (
	DefaultHits = 100
	MaxHits     = 10_000
)

// Search says which passages are wanted.
type Search struct {
	Text    string          `json:"text,omitempty"`
	Limit   int             `json:"limit,omitempty"`
	Passage board.PassageID `json:"passage,omitempty"`
	ReplyTo board.MessageID `json:"reply_to,omitempty"`
}

// Hit is a passage that a search has found, as commands print it. Scripts depend on these names.
type Hit struct {
	// Subject is the id of a view or an item, and Name its name or title.
	Subject  string            `json:"subject" far:"id"`
	Name     string            `json:"name"`
	WorkItem string            `json:"work_item" far:"id"`
	Machine  string            `json:"machine" far:"machine"`
	Archived bool              `json:"archived"`
	Kind     board.PassageKind `json:"kind"`
	At       time.Time         `json:"at"`
	// Text is the part around the match.
	Text    string          `json:"text"`
	Passage board.PassageID `json:"passage"`
}

// Search returns the newest hits for any text. It waits for the index, which may have much to take in.
func (c *Client) Search(ctx context.Context, text string, limit int) ([]Hit, error) {
	response, err := c.query(ctx, Request{Op: OpSearch, Search: Search{Text: text, Limit: limit}})
	return list(response.Hits), err
}

// Passage returns the whole of what a hit is a part of.
func (c *Client) Passage(ctx context.Context, id board.PassageID) (board.Passage, error) {
	return c.passage(ctx, Search{Passage: id})
}

func (c *Client) passage(ctx context.Context, which Search) (board.Passage, error) {
	response, err := c.query(ctx, Request{Op: OpPassage, Search: which})
	return *cmp.Or(response.Passage, &board.Passage{}), err
}
