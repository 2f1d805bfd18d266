package github

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Method is a way to merge a pull request.
type Method string

const (
	MergeCommit Method = "MERGE"
	Squash      Method = "SQUASH"
	Rebase      Method = "REBASE"
)

// git runs as the colleague. It may be called outside the test's goroutine.
func (g *GitHub) git(dir string, args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=Colleague", "-c", "user.email=colleague@example.com"}, args...)...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	var complaint strings.Builder
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, &complaint)
	}
	return strings.TrimSpace(string(output)), nil
}

// Show returns a file of a commit or branch of [Upstream], trimmed, or "".
func (g *GitHub) Show(commit, path string) string {
	text, _ := g.git(g.Bare(Upstream), "show", commit+":"+path)
	return text
}

func (g *GitHub) tip(repo, branch string) string {
	commit, _ := g.git(g.Bare(repo), "rev-parse", "--verify", "refs/heads/"+branch)
	return commit
}

// refresh moves an open request to the tip of its branch.
func (g *GitHub) refresh(p *Pull) {
	if p.State != Open {
		return
	}
	if tip := g.tip(p.From, p.Branch); tip != "" && tip != p.Head {
		p.Head = tip
		if _, err := g.git(g.Bare(Upstream), "fetch", "--quiet", g.Bare(p.From), fmt.Sprintf("+%s:refs/pull/%d/head", tip, p.Number)); err != nil {
			g.rig.T.Error(err)
		}
	}
}

func (g *GitHub) conflicts(p *Pull) bool {
	_, err := g.git(g.Bare(Upstream), "merge-tree", "--write-tree", p.Base, p.Head)
	return err != nil
}

func (g *GitHub) merge(p *Pull, method Method) error {
	if p.State != Open || g.conflicts(p) || !slices.Contains(g.methods, method) {
		return errors.New("the pull request is not mergeable")
	}
	title := fmt.Sprintf("%s (#%d)", p.Title, p.Number)
	steps := map[Method][][]string{
		MergeCommit: {{"merge", "--no-ff", "--message", title, p.Head}},
		Squash:      {{"merge", "--squash", p.Head}, {"commit", "--message", title}},
		Rebase:      {{"checkout", "--detach", p.Head}, {"rebase", "--force-rebase", "origin/" + p.Base}},
	}
	commit, err := g.inClone(Upstream, p.Base, func(dir string) error { return g.each(dir, steps[method]...) })
	if err == nil {
		p.State, p.MergeCommit = Merged, commit
		g.closeNamedIn(p.Body)
	}
	return err
}

// inClone changes a checkout of a branch, and moves the branch to its new head.
func (g *GitHub) inClone(repo, branch string, change func(dir string) error) (string, error) {
	dir, err := os.MkdirTemp(g.rig.Root, "clone-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	if _, err := g.git(dir, "clone", "--shared", "--template=", "--branch", branch, g.Bare(repo), "."); err != nil {
		return "", err
	}
	if err := change(dir); err != nil {
		return "", err
	}
	if _, err := g.git(dir, "push", "--force", "origin", "HEAD:refs/heads/"+branch); err != nil {
		return "", err
	}
	return g.git(dir, "rev-parse", "HEAD")
}

func (g *GitHub) each(dir string, commands ...[]string) error {
	for _, args := range commands {
		if _, err := g.git(dir, args...); err != nil {
			return err
		}
	}
	return nil
}
