package coordinator

import (
	"context"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/search"
	"muster/store"
)

// A hit's text has at most this many characters, and these before the match.
const (
	excerptLength = 240
	excerptLead   = 60
)

// search does not use the loop.
func (c *coordinator) search(ctx context.Context, request api.Request) (response api.Response, err error) {
	asked := request.Search
	if asked.Limit < 1 || asked.Limit > api.MaxHits {
		return response, board.Refuse(board.Invalid, "a search can have 1 to %d hits", api.MaxHits)
	}
	find := func(query search.Query) error {
		return c.store.Search(ctx, query, asked.Limit, func(m store.Match) {
			response.Hits = append(response.Hits, api.Hit{
				Subject: m.Subject(), Name: m.Name, WorkItem: m.Of.String(), Archived: m.Archived,
				Kind: m.Kind, At: m.At, Text: query.Excerpt(m.Text, excerptLead, excerptLength), Passage: m.ID,
			})
		})
	}
	exact, bare := search.Parse(asked.Text)
	if err = find(exact); err == nil && len(response.Hits) == 0 && len(bare) > 0 {
		err = find(bare)
	}
	return response, err
}

func (c *coordinator) passage(_ context.Context, request api.Request) (api.Response, error) {
	var p board.Passage
	var err error
	if which := request.Search; which.ReplyTo != 0 {
		p, err = c.store.Reply(which.ReplyTo)
	} else {
		p, err = c.store.Passage(which.Passage)
	}
	return api.Response{Passage: &p}, err
}
