package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"muster/board"
	"muster/internal/home"
	"muster/internal/textutil"
)

// check runs commands on a commit until one does not pass, and tries one that fails on
// the base too. It fills in a result's Checks, OnBase and Patch, and returns the whole patch.
func (c *checkout) check(ctx context.Context, commit, base string, commands []string, result *board.JobResult) (patch string, err error) {
	if len(commands) == 0 {
		return "", nil
	}
	if err := c.prepare(ctx, commit); err != nil {
		return "", err
	}
	for i, command := range commands {
		check, err := c.shell.run(ctx, c.Dir, command)
		if err == nil && !check.TimedOut { // what a killed command leaves is half done
			check.Changed, err = c.modified(ctx)
		}
		if err == nil && len(check.Changed) > 0 {
			patch, err = c.git.Patch(ctx)
			start := textutil.ClipStart(board.MaxCheckOutputBytes)
			fmt.Fprint(start, patch)
			result.Patch = start.String()
		}
		if err != nil {
			return "", err
		}
		if result.Checks = append(result.Checks, check); check.Failed() {
			result.OnBase = c.onBase(ctx, base, commands[:i+1])
		}
		if !check.Passed() {
			break
		}
	}
	return patch, ctx.Err()
}

// modified lists the tracked files that a command has changed, in submodules too.
func (c *checkout) modified(ctx context.Context) (names []string, err error) {
	if err := c.relink(); err != nil {
		return nil, err
	}
	parts, err := c.parts(ctx)
	if err != nil {
		return nil, err
	}
	for _, p := range parts {
		modified, err := p.Modified(ctx)
		if err != nil {
			return nil, err
		}
		for _, name := range modified {
			names = append(names, p.prefix+name)
		}
	}
	return names[:min(len(names), board.MaxLeftOut)], nil
}

// keptBaseResults is how many results on its bases a repository's checkout remembers.
const keptBaseResults = 64

type baseResult struct {
	Key   string
	Check *board.Check
}

// onBase returns the result on the base of the last of some commands, or nil if the base
// cannot be set up. It finds that out once. The others run first, because it may need what they build.
func (c *checkout) onBase(ctx context.Context, base string, commands []string) *board.Check {
	file := filepath.Join(c.worker.checksDir(c.Place), "bases.json")
	key := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", [][]string{{base, c.Dir, fmt.Sprint(c.shell.confiner != nil)}, commands, c.RepoConfig.Setup, c.RepoConfig.Copy})))
	var results []baseResult
	data, _ := os.ReadFile(file) // without it, the commands run again
	_ = json.Unmarshal(data, &results)
	if i := slices.IndexFunc(results, func(r baseResult) bool { return r.Key == key }); i >= 0 {
		return results[i].Check
	}
	result := baseResult{Key: key}
	if c.prepare(ctx, base) == nil {
		for _, command := range commands {
			check, err := c.shell.run(ctx, c.Dir, command)
			if result.Check = &check; err != nil {
				return nil
			}
		}
	}
	if data, err := json.Marshal(append(results[max(len(results)-keptBaseResults+1, 0):], result)); err == nil && ctx.Err() == nil {
		_ = home.Write(file, data) // as above
	}
	return result.Check
}
