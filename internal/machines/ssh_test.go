package machines

import "testing"

func TestWhatSSHWouldHaveAsked(t *testing.T) {
	for complaint, want := range map[string]State{
		"Host key verification failed.":                                                 NeedsHostKey,
		"me@box: Permission denied (publickey,password).":                               NeedsPassphrase,
		"Received disconnect from 10.0.0.7 port 22:2: Too many authentication failures": NeedsPassphrase,
		"me@box: Permission denied (keyboard-interactive).":                             NeedsSecondFactor,
		"ssh: connect to host box port 22: Permission denied":                           "",
		"ssh: connect to host box port 22: Connection refused":                          "",
	} {
		if got := needOf(complaint); got != want {
			t.Errorf("%q: got %q, want %q", complaint, got, want)
		}
	}
}

func TestAFarPathThatSSHWouldReadMoreIntoIsNotGivenToIt(t *testing.T) {
	for path, want := range map[string]bool{
		"/home/me@corp/.local/state/muster/run": true, "/Users/Zoë Q/run": true,
		"": false, "run": false, "/${SECRET}/run": false, "/%u/run": false, "/a:22": false, "/[a]": false, `/a\b`: false, "/run\n": false,
	} {
		if got := plainPath(path); got != want {
			t.Errorf("%q: got %v", path, got)
		}
	}
}
