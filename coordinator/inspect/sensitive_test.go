package inspect

import (
	"crypto/sha512"
	"encoding/base64"
	"strings"
	"testing"

	"muster/board"
)

// armoured returns made-up data in the shape of a key. All begin alike, as OpenSSH's do.
func armoured(label, headers, seed string) string {
	line := func(seed string) string {
		sum := sha512.Sum384([]byte(seed))
		return base64.StdEncoding.EncodeToString(sum[:]) + "\n"
	}
	return "-----BEGIN " + label + "-----\n" + headers + line("") + line(seed) + "-----END " + label + "-----\n"
}

func TestPrivateKeys(t *testing.T) {
	t.Parallel()
	r, key := newRepository(t), armoured("OPENSSH PRIVATE KEY", "", "a")
	for content, want := range map[string]bool{
		key:                                   true,
		strings.ReplaceAll(key, "\n", "\r\n"): true,
		`{"private_key": "` + strings.ReplaceAll(key, "\n", `\n`) + `"}`:                        true,
		"key: |\n  " + strings.ReplaceAll(key, "\n", "\n  "):                                    true,
		`k := "` + strings.ReplaceAll(key, "\n", "\\n\" +\n\t\""):                               true,
		armoured("PRIVATE KEY", "", "a"):                                                        true,
		armoured("RSA PRIVATE KEY", "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0\n\n", "a"): true,
		armoured("PGP PRIVATE KEY BLOCK", "Version: 1\n\n", "a"):                                true,
		"PuTTY-User-Key-File-3: ssh-ed25519\nPrivate-Lines: 1\n" + strings.Split(key, "\n")[1]:  true,

		armoured("PUBLIC KEY", "", "a"):  false,
		armoured("CERTIFICATE", "", "a"): false,
		`if has(s, "-----BEGIN PRIVATE KEY-----") {}` + armoured("CERTIFICATE", "", "a"): false,
		"-----BEGIN PRIVATE KEY-----\nMIIEvQ...\n-----END PRIVATE KEY-----":              false,
		"-----BEGIN PRIVATE KEY-----\n" + strings.Repeat("X", 64):                        false,
	} {
		if got := said(t, r.change(nil, files{"f": content}), board.WarnSensitiveFile); (got == "adds a private key: f") != want {
			t.Errorf("got %q for %q", got, content)
		}
	}
}

func TestWhatCountsAsAdding(t *testing.T) {
	t.Parallel()
	r, key := newRepository(t), armoured("EC PRIVATE KEY", "", "a")
	const copied = "adds a file that is only to be copied into worktrees: "
	for i, each := range []struct {
		base, work files
		want       string
	}{
		{files{"a": "x"}, files{"a": "x\n" + key}, "adds a private key: a"},
		{files{"a": key}, files{"a": armoured("EC PRIVATE KEY", "", "b")}, "adds a private key: a"},
		{files{"a": key}, files{"a": "x\n" + key}, ""},
		{files{"a": key}, files{"a": gone, "b": key}, ""},
		{files{"a": "x\n" + key}, files{"a": "x\n", "b": key}, ""},
		{nil, files{".env.local": "a", "conf/local/a/b": "b", "sub/.env": "c", "conf/localised": "d"}, copied + ".env.local, conf/local/a/b"},
		{nil, files{".env": link + "../.env"}, copied + ".env"},
		{files{".env.example": "a"}, files{".env.example": "b"}, ""},
		{files{".env.example": "a"}, files{".env.example": gone, ".env.sample": "a"}, ""},
		{files{".env.example": "a"}, files{".env.example": "b", ".env": "a"}, copied + ".env"},
	} {
		c := r.change(each.base, each.work)
		c.Copy = []string{".env*", "./conf/local/"}
		for _, c.History = range []bool{false, true} {
			if got := said(t, c, board.WarnSensitiveFile); got != each.want {
				t.Errorf("case %d, history %t: got %q, want %q", i, c.History, got, each.want)
			}
		}
	}
}

func TestLargeFiles(t *testing.T) {
	t.Parallel()
	r, full := newRepository(t), strings.Repeat("\x00", maxFileBytes)
	c := r.change(files{"grows": "a", "large": full + "a", "moves": full + "b"},
		files{"grows": full + "c", "large": full + "d", "moves": gone, "moved": full + "b", "new": full + "e", "fits": full})
	if got := said(t, c, board.WarnSensitiveFile); got != "adds a file over 20 MiB: grows, new" {
		t.Errorf("got %q", got)
	}
}

func TestHistoryCountsOnlyIfItLands(t *testing.T) {
	t.Parallel()
	r := newRepository(t)
	key := func(seed string) string { return armoured("PRIVATE KEY", "", seed) }
	start := r.commit(files{"a": "a"})
	base := r.commit(files{"theirs": key("a")}, start)
	work := r.commit(files{"ours": key("b")}, start)
	merge := r.commit(files{"theirs": key("a"), "in-merge": key("c")}, work, base)
	c := Change{Repo: r.Repo, From: base, To: r.commit(files{"ours": gone, "in-merge": gone}, merge)}
	if got := said(t, c, board.WarnSensitiveFile); got != "" {
		t.Errorf("as one commit: %q", got)
	}
	c.History = true
	if got := said(t, c, board.WarnSensitiveFile); got != "adds a private key: in-merge, ours" {
		t.Errorf("with its history: %q", got)
	}
}
