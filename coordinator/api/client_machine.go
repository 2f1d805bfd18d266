package api

import (
	"context"
	"os"
	"time"

	"muster/board"
)

// QueryTimeout bounds the coordinator's look at files, repositories or transcripts.
const QueryTimeout = 10 * time.Minute

// Survey is what there is to know about a directory before work is given to it.
type Survey struct {
	Place board.Place `json:"place"`
	// RepoConfig is the repository's own, and Guess what its files suggest.
	RepoConfig board.RepoConfig `json:"recipe"`
	Guess      board.RepoConfig `json:"guess"`
	Lag        board.Lag        `json:"lag,omitzero"`
}

// query asks about the machine, in this process's environment. It has a connection
// of its own, so that a slow answer holds up no command.
func (c *Client) query(ctx context.Context, request Request) (Response, error) {
	request.From, request.Env = c.route.Inside(), os.Environ()
	payload, err := c.encode(request)
	if err != nil {
		return Response{}, err
	}
	own := NewClient(c.route)
	defer own.Close()
	return own.try(ctx, request.Op, payload, QueryTimeout+callTimeout)
}

// Survey describes a directory, by default the working one, for work that would
// begin from base. With a mistake in the repo config it returns the rest too.
func (c *Client) Survey(ctx context.Context, dir, base string) (Survey, error) {
	dir, err := c.absolute(ctx, dir)
	if err != nil {
		return Survey{}, err
	}
	response, err := c.query(ctx, Request{Op: OpSurvey, Dirs: []string{dir}, Base: base})
	return response.Survey, err
}

// RunCommand finds the repo config whose run command starts a row's project, and the place that it is of.
func (c *Client) RunCommand(ctx context.Context, row board.Owner) (Survey, error) {
	response, err := c.query(ctx, Request{Op: OpRunCommand, View: row.View, Item: row.Item})
	return response.Survey, err
}

// Subdirectories returns the names of the directories in one, or of some if there are very many.
func (c *Client) Subdirectories(ctx context.Context, dir string) ([]string, error) {
	dir, err := c.absolute(ctx, dir)
	if err != nil {
		return nil, err
	}
	response, err := c.query(ctx, Request{Op: OpSubdirectories, Dirs: []string{dir}})
	return response.Names, err
}

// FirstDirectory returns the first of some absolute paths at which there is a directory, or "".
func (c *Client) FirstDirectory(ctx context.Context, dirs ...string) (string, error) {
	response, err := c.query(ctx, Request{Op: OpFirstDirectory, Dirs: dirs})
	return response.Text, err
}

// Pager returns the program that git is set to show a directory's diffs with, or "".
// Another machine is not asked, since this one would run what it named.
func (c *Client) Pager(ctx context.Context, dir string) (string, error) {
	if c.Machine() != "" {
		return "", nil
	}
	response, err := c.query(ctx, Request{Op: OpPager, Dirs: []string{dir}})
	return response.Text, err
}

// Activity returns what a view's transcript and events say.
func (c *Client) Activity(ctx context.Context, view board.ViewID) (Activity, error) {
	response, err := c.query(ctx, Request{Op: OpActivity, View: view})
	a := response.Activity
	a.Entries, a.Files, a.References = list(a.Entries), list(a.Files), list(a.References)
	a.Events, a.Diagnostics = list(a.Events), list(a.Diagnostics)
	return a, err
}

// Adoptable lists the recent conversations that no view on the board has, newest
// first: those of one built-in agent, or else of them all.
func (c *Client) Adoptable(ctx context.Context, agent string) ([]Conversation, error) {
	response, err := c.query(ctx, Request{Op: OpAdoptable, Agent: agent})
	return list(response.Conversations), err
}

// Agents lists those that are installed. With a mistake in the configuration it
// still lists the built-in ones. It starts no coordinator.
func (c *Client) Agents(ctx context.Context) ([]string, error) {
	response, err := c.route.Ask(ctx, Request{Op: OpAgents, Env: os.Environ()})
	return response.Names, err
}

// SetUp takes an agent's one-time step, and reports whether that was still to do.
func (c *Client) SetUp(ctx context.Context, agent string) (bool, error) {
	response, err := c.route.Ask(ctx, Request{Op: OpSetUp, Agent: agent, Env: os.Environ()})
	return len(response.Names) > 0, err
}

// Examine checks the machine's programs and muster's files. It starts no
// coordinator, which may be what is broken, and which would change what it found.
func (c *Client) Examine(ctx context.Context) ([]Finding, error) {
	response, err := c.route.Ask(ctx, Request{Op: OpExamine, Env: os.Environ()})
	return response.Findings, err
}

// ProposePull returns the text that a new pull request would get, if the person left it to muster.
func (c *Client) ProposePull(ctx context.Context, pull board.OpenPull) (board.PullText, error) {
	response, err := c.query(ctx, Request{Op: OpPullText, View: pull.View, Item: pull.Item})
	return response.PullText, err
}
