package rig

import "strings"

// Git runs git in the rig's directory, and returns its output, trimmed.
func (r *Rig) Git(args ...string) string {
	r.T.Helper()
	result := r.Start(r.Program("git", args...)).Wait()
	if result.Code != 0 {
		r.T.Fatalf("git %s: %s", strings.Join(args, " "), result)
	}
	return strings.TrimSpace(result.Stdout)
}

// InitRepository makes the rig's directory a repository with one commit on main.
func (r *Rig) InitRepository() {
	r.T.Helper()
	r.Git("init", "--quiet", "--initial-branch=main", "--template=")
	r.Commit("README", "A project.\n")
}

// Commit writes a file and commits it. It leaves git without an identity.
func (r *Rig) Commit(name, text string) {
	r.T.Helper()
	r.Write(name, text)
	r.Git("add", "--", name)
	r.Git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message", "Write "+name, "--", name)
}
