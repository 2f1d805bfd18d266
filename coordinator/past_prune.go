package coordinator

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/coordinator/workspace"
)

// prunable lists what a [board.Prune] could delete now, and what it could not.
func (c *coordinator) prunable(olderThan time.Duration) (list api.Prunable, err error) {
	var old []board.OldRow
	before := time.Now().Add(-olderThan)
	if err := c.read(func() error { old = c.state.ArchivedBefore(before); return nil }); err != nil {
		return list, err
	}
	going := map[string]bool{}
	for _, row := range old {
		if going[row.ID] = row.Reason == ""; going[row.ID] {
			list.Rows = append(list.Rows, row)
		} else {
			list.Skipped = append(list.Skipped, row)
		}
	}
	owners := c.ownersOfSetAside()
	gone, err := c.store.Pruned(owners)
	for _, id := range gone.IDs() { // with no row left, the folder's own age counts
		folder, err := os.Stat(filepath.Join(c.home.Kept(), id))
		going[id] = err == nil && !folder.ModTime().After(before)
	}
	ctx, cancel := context.WithTimeout(c.life, measureTime)
	defer cancel()
	for _, id := range owners.IDs() {
		if path := filepath.Join(c.home.Kept(), id); going[id] {
			list.Files = append(list.Files, api.SetAside{ID: id, Size: measure(ctx, path)})
		}
	}
	return list, err
}

func (c *coordinator) ownersOfSetAside() (owners board.Rows) {
	for _, name := range namesIn(c.home.Kept()) {
		owners.Add(name)
	}
	slices.Sort(owners.Views)
	slices.Sort(owners.Items)
	return owners
}

// prune deletes files only after their rows. What a crash leaves in between, the next pruning finds.
func (c *coordinator) prune(request api.Request, command board.Prune) (board.Result, error) {
	result, err := c.ask(request, command)
	if err != nil || result.Refusal != nil {
		return result, err
	}
	if !command.Rows.Empty() {
		if err := c.read(c.store.Compact); err != nil {
			slog.Warn("the database keeps its size", "error", err) // later rows take up the room
		}
	}
	c.forgetUnusedFiles()
	if err := errors.Join(c.store.DiscardIndex(), c.removePrunedSessions(), c.removePrunedMarks(), c.removeSetAside(command.FilesOf)); err != nil {
		return result, fmt.Errorf("the rows are pruned, but some of their files are left; prune again once this is put right: %w", err)
	}
	return result, nil
}

func (c *coordinator) removePrunedSessions() error {
	var owners board.Rows
	folders := map[board.ViewID][]string{}
	for _, name := range namesIn(c.home.Sessions()) {
		if id, err := board.ParseSessionID(name); err == nil {
			owners.Views, folders[id.View] = append(owners.Views, id.View), append(folders[id.View], name)
		}
	}
	gone, err := c.store.Pruned(owners)
	for _, view := range gone.Views {
		for _, name := range folders[view] {
			err = errors.Join(err, os.RemoveAll(filepath.Join(c.home.Sessions(), name)))
		}
	}
	return err
}

func (c *coordinator) removePrunedMarks() error {
	var owners board.Rows
	for _, name := range namesIn(c.home.Read()) {
		owners.Add(name)
	}
	gone, err := c.store.Pruned(owners)
	for _, id := range gone.IDs() {
		err = errors.Join(err, os.RemoveAll(filepath.Join(c.home.Read(), id)))
	}
	return err
}

func (c *coordinator) removeSetAside(owners board.Rows) error {
	gone, err := c.store.Pruned(owners)
	for _, id := range gone.IDs() {
		err = errors.Join(err, workspace.RemoveSetAside(c.home, id))
	}
	return err
}
