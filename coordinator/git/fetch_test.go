package git

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// fetching returns an empty repository with an origin, and a function that writes a script there.
func fetching(t *testing.T, url string) (r Repo, script func(name, body string) string) {
	t.Parallel()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	dir := t.TempDir()
	r = Repo{Dir: dir, Env: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}}
	if err := errors.Join(r.do(t.Context(), "init", "--quiet"), r.Set(t.Context(), "remote.origin.url", url)); err != nil {
		t.Fatal(err)
	}
	return r, func(name, body string) string {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+body+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(dir, name)
	}
}

func TestAFetchAsksForNoPassword(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", "Basic")
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	r, script := fetching(t, server.URL+"/repo")
	askpass := script("askpass", "touch asked; echo secret")
	helper := script("helper", `echo "$GCM_INTERACTIVE $(git config credential.interactive) $DISPLAY" >helped`)
	r.Env = append(r.Env, "GIT_ASKPASS="+askpass, "SSH_ASKPASS="+askpass, "GIT_TERMINAL_PROMPT=1", "DISPLAY=:0")
	err := r.with("core.askPass="+askpass).with("credential.helper=!sh "+helper).FetchBranch(t.Context(), "origin", "main")
	if err == nil || !strings.Contains(err.Error(), "terminal prompts disabled") {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(filepath.Join(r.Dir, "asked")); err == nil {
		t.Error("git ran a program that asks")
	}
	if got := Dir(r.Dir).read("helped"); got != "never false" {
		t.Errorf("the credential helper was told %q", got)
	}
}

func TestSSHHasNothingToAskWith(t *testing.T) {
	r, script := fetching(t, "host.invalid:repo")
	ssh := script("ssh", `(: </dev/tty) 2>/dev/null && tty=terminal; echo "$SSH_ASKPASS_REQUIRE $SSH_ASKPASS $DISPLAY $tty" >told; exit 255`)
	r.Env = append(r.Env, "GIT_SSH_COMMAND=sh "+ssh, "SSH_ASKPASS=ask", "SSH_ASKPASS_REQUIRE=force", "DISPLAY=:0")
	if err := r.FetchBranch(t.Context(), "origin", "main"); err == nil || Dir(r.Dir).read("told") != "never" {
		t.Errorf("got %v, and ssh was told %q", err, Dir(r.Dir).read("told"))
	}
}

func TestAFetchIsGivenUpOnlyWithoutProgress(t *testing.T) {
	r, script := fetching(t, "host.invalid:repo")
	ssh := script("ssh", `for i in $(seq 25); do echo $i >&2; sleep 0.1; done; echo all >said; sleep 600`)
	r.Env, r.stall = append(r.Env, "GIT_SSH_COMMAND=sh "+ssh, "GIT_SSH_VARIANT=simple"), 2*time.Second
	if err := r.FetchBranch(t.Context(), "origin", "main"); !errors.Is(err, errStalled) || Dir(r.Dir).read("said") != "all" {
		t.Errorf("got %v, after %q had been said", err, Dir(r.Dir).read("said"))
	}
}
