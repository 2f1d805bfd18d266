package github

import (
	"os"
	"path/filepath"
)

// Push is the colleague's commit of one file to a branch. It returns the commit.
func (g *GitHub) Push(repo, branch, path, text string) string {
	g.rig.T.Helper()
	return g.commit(repo, branch, path, text)
}

// Rewrite is [GitHub.Push] by force, in place of the branch's last commit.
func (g *GitHub) Rewrite(repo, branch, path, text string) string {
	g.rig.T.Helper()
	return g.commit(repo, branch, path, text, []string{"reset", "--hard", "HEAD^"})
}

func (g *GitHub) commit(repo, branch, path, text string, first ...[]string) string {
	g.rig.T.Helper()
	commit, err := g.inClone(repo, branch, func(dir string) error {
		file := filepath.Join(dir, path)
		g.rig.Check(g.each(dir, first...))
		g.rig.Check(os.MkdirAll(filepath.Dir(file), 0o700))
		g.rig.Check(os.WriteFile(file, []byte(text), 0o600))
		return g.each(dir, []string{"add", "--", path}, []string{"commit", "--message", "Write " + path})
	})
	g.rig.Check(err)
	return commit
}

// Say adds a comment to a pull request, and returns its ID. One with a Path begins a thread.
func (g *GitHub) Say(number int, c Comment) (id string) {
	g.locked(func() { id = g.add(g.pull(number), c) })
	return id
}

// EditPull changes a pull request: it can close it, for one.
func (g *GitHub) EditPull(number int, edit func(*Pull)) {
	g.locked(func() {
		g.refresh(g.pull(number))
		edit(g.pull(number))
	})
}

// Merge is the colleague's press of the button.
func (g *GitHub) Merge(number int, method Method) {
	g.rig.T.Helper()
	g.EditPull(number, func(p *Pull) { g.rig.Check(g.merge(p, method)) })
}

// AwaitPull waits until the nth pull request, from 1, exists and meets a condition.
func (g *GitHub) AwaitPull(n int, what string, condition func(Pull) bool) (p Pull) {
	g.rig.T.Helper()
	g.rig.Await("a pull request "+what, func() bool {
		all := g.Pulls()
		if len(all) >= n {
			p = all[n-1]
		}
		return len(all) >= n && condition(p)
	})
	return p
}
