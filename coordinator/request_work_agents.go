package coordinator

import (
	"cmp"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/config"
)

// checkOwnAgents refuses agents that an item names and could not start.
func (c *coordinator) checkOwnAgents(dir string, env []string, entries ...*string) error {
	for _, entry := range entries {
		if entry == nil || *entry == "" {
			continue
		}
		settings, err := config.Load(c.home.Config)
		if err == nil {
			err = settings.CheckEntry(c.life, c.home, *entry, dir, env)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// editAgents changes an item's own agents and its staff in one command, so that no Run is claimed between the two.
func (c *coordinator) editAgents(request api.Request, edit board.EditItem) (board.Result, error) {
	var it *board.Item
	if err := c.read(func() (err error) { it, err = c.state.FindItem(edit.Item); return err }); err != nil {
		return board.Result{}, err
	}
	settings, err := config.Load(c.home.Config)
	if err != nil {
		return board.Result{}, err
	}
	env := request.Env
	if it.Environment != "" {
		if env, err = c.home.LoadEnvironment(it.Environment); err != nil {
			return board.Result{}, err
		}
		terms := it.Terms
		terms.Writer, terms.ReviewedBy = *cmp.Or(edit.Writer, &it.Writer), *cmp.Or(edit.ReviewedBy, &it.ReviewedBy)
		edit.Staff = new(settings.ForItem(terms).UsableStaff(c.life, c.home, it.Staff, it.Place.Dir, env))
	}
	if err := c.checkOwnAgents(it.Place.Dir, env, edit.Writer, edit.ReviewedBy); err != nil {
		return board.Result{}, err
	}
	return c.ask(request, edit)
}
