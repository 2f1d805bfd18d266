package coordinator

import (
	"os"
	"reflect"

	"muster/board"
	"muster/coordinator/api"
	"muster/coordinator/git"
	"muster/coordinator/workspace"
	"muster/internal/config"
)

func (c *coordinator) addItem(request api.Request) (board.Result, error) {
	newItem := request.NewItem
	source, err := c.readSource(&newItem)
	if err != nil {
		return board.Result{}, err
	}
	if err := newItem.Check(); err != nil {
		return board.Result{}, err
	}
	facts, err := c.settleTerms(&newItem, request.Env)
	if err != nil {
		return board.Result{}, err
	}
	if newItem.Attachments, err = c.copyAttachments(newItem.Attachments); err != nil {
		return board.Result{}, err
	}
	origin, err := c.copyChanges(source, facts.Place, newItem.Title, request.Env)
	var result board.Result
	if err == nil {
		result, err = c.ask(request, board.AddItem{Contract: newItem.Contract, Terms: newItem.Terms, Facts: facts, Origin: origin})
	}
	c.forgetUnattached(result.Item, newItem.Attachments)
	c.dropUnusedChanges(result.Item, origin, facts.Place, request.Env)
	return result, err
}

// settleTerms checks a new item's terms, fills in those that the configuration gives, and looks at its directory.
func (c *coordinator) settleTerms(newItem *api.NewItem, env []string) (facts board.DirFacts, err error) {
	if err := checkDirectory(newItem.Dir); err != nil {
		return facts, err
	}
	if err := c.checkOwnAgents(newItem.Dir, env, &newItem.Writer, &newItem.ReviewedBy); err != nil {
		return facts, err
	}
	settings, err := config.Load(c.home.Config)
	if err != nil {
		return facts, err
	}
	newItem.Network = newItem.Network || !newItem.Stated.Network && settings.Work.Network
	newItem.Sandbox = newItem.Sandbox || !newItem.Stated.Sandbox && settings.Work.Sandbox
	if err := checkConfinable(newItem.Sandbox, env); err != nil {
		return facts, err
	}
	facts, err = c.survey(newItem.Dir, newItem.Base, env)
	if err != nil {
		return facts, err
	}
	if newItem.Base == "" && newItem.On != 0 {
		_ = c.read(func() error { // the rule refuses an item that does not exist
			if below, err := c.state.FindItem(newItem.On); err == nil && below.Place.Git == facts.Place.Git {
				facts.Place.Base, facts.Place.Remote, facts.Lag = below.Place.Base, below.Place.Remote, board.Lag{}
			}
			return nil
		})
	}
	return facts, nil
}

// editItem copies an edit's attachments, and looks for the agents that it names.
func (c *coordinator) editItem(request api.Request, edit board.EditItem) (board.Result, error) {
	if edit.Attach != nil {
		copies, err := c.copyAttachments(*edit.Attach)
		if err != nil {
			return board.Result{}, err
		}
		edit.Attach = &copies
		defer c.forgetUnattached(edit.Item, copies)
	}
	if edit.Writer != nil || edit.ReviewedBy != nil {
		return c.editAgents(request, edit)
	}
	return c.ask(request, edit)
}

// askWithResources finds the agents that the request's environment can start.
func (c *coordinator) askWithResources(request api.Request, item board.ItemID, command func(board.RunResources) board.Command) (board.Result, error) {
	settings, err := config.Load(c.home.Config)
	if err != nil {
		return board.Result{}, err
	}
	var it *board.Item
	if err := c.read(func() (err error) { it, err = c.state.FindItem(item); return err }); err != nil {
		return board.Result{}, err
	}
	if err := checkConfinable(it.Sandbox, request.Env); err != nil {
		return board.Result{}, err
	}
	staff := settings.ForItem(it.Terms).UsableStaff(c.life, c.home, nil, it.Place.Dir, request.Env)
	return c.askWithEnvironment(request, func(name string) board.Command {
		return command(board.RunResources{Environment: name, Staff: staff})
	})
}

// restaff gives items the agents that the configuration now names, and then
// has claims looked for, because the limits may have changed too.
func (c *coordinator) restaff(settings config.Config, items []*board.Item) {
	for _, it := range items {
		if it.Phase.Over() || it.Environment == "" {
			continue
		}
		env, err := c.home.LoadEnvironment(it.Environment)
		if err != nil {
			continue
		}
		if staff := settings.ForItem(it.Terms).UsableStaff(c.life, c.home, it.Staff, it.Place.Dir, env); !reflect.DeepEqual(staff, it.Staff) {
			_ = c.tell(board.Restaff{Item: it.ID, RunResources: board.RunResources{Environment: it.Environment, Staff: staff}}) // never refused
		}
	}
	_ = c.tell(board.Reconsider{}) // never refused
}

// handIn keeps what was wrong with a refused report, for the correction to quote.
func (c *coordinator) handIn(request api.Request, report board.HandIn) (board.Result, error) {
	result, err := c.ask(request, report)
	if code := board.CodeOf(result.Err()); code == board.Invalid || code == board.TooLarge {
		_, _ = c.do(own(board.ReportRefused{View: request.From, Problem: result.Refusal.Message})) // the agent is told either way
	}
	return result, err
}

// relocate makes sure of a move, and follows the links in its paths, as was done for those that are stored.
func (c *coordinator) relocate(request api.Request, moved board.Relocate) (board.Result, error) {
	if err := checkDirectory(moved.To); err != nil {
		return board.Result{}, err
	}
	if entries, _ := os.ReadDir(moved.From); len(entries) > 0 { // it should be gone
		return board.Result{}, board.Refuse(board.Invalid, "%s is still there, so it has not been moved", moved.From)
	}
	moved.From, moved.To = git.ResolveLinks(moved.From), git.ResolveLinks(moved.To)
	var moves []board.Relocation
	if err := c.read(func() error { moves = moved.Moves(c.state); return nil }); err != nil {
		return board.Result{}, err
	}
	if err := workspace.CheckMoves(moves); err != nil {
		return board.Result{}, err
	}
	result, err := c.ask(request, moved)
	if err != nil || result.Refusal != nil {
		return result, err
	}
	return result, workspace.Relink(moves)
}
