package gate

import (
	"os"
	"strings"
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
)

const twoCommits = "touch one; git add one; git commit -qm One; touch two; git add two; git commit -qm Two"

// subjects lists the commits that the base has gained since one, oldest first.
func (w world) subjects(since string) []string {
	w.T.Helper()
	return strings.Split(w.Git("log", "--reverse", "--topo-order", "--format=%s", since+"..main"), "\n")
}

func (w world) trailer(key string) string {
	w.T.Helper()
	return w.Git("log", "-1", "--format=%(trailers:key="+key+",valueonly)", "main")
}

func TestAnItemLandsAsOneCommitOfTheTreeThatWasChecked(t *testing.T) {
	each(t, map[string]bool{"on its base": false, "on a base that has moved": true}, func(w world, moves bool) {
		w.Set("work.roles.review", []string{rig.Claude})
		writer := rig.Reports(board.RoleImplement, `{"outcome": "success", "summary": "Done.", "subject": "feat: count to three", "body": "Two was too few.\n\n#12 asked for it."}`)
		writer.Run = twoCommits + "; touch three"
		w.Script(writer, rig.Reviews())
		w.install("note-tree", w.noting("trees", "$(git rev-parse 'HEAD^{tree}')"))
		item := w.AddItem("Count", "--check", "note-tree", "--check", "test -e three")
		w.AwaitPhase(item, board.PhaseAccepted)
		if moves {
			w.Commit("later", "")
		}
		base := w.base()
		w.Must("work", "merge", item)

		trees := w.noted("trees")
		expect(w, "parents and tree", w.Git("log", "-1", "--format=%P %T"), base+" "+trees[len(trees)-1])
		expect(w, "subjects", w.subjects(base), []string{"feat: count to three"})
		w.expectIn("the body", w.Git("log", "-1", "--format=%b"), "Two was too few.\n\n#12 asked for it.")
		expect(w, "the author", w.Git("log", "-1", "--format=%an %ae"), "Pat pat@example.com")
		w.expectIn("Muster-Item", w.trailer("Muster-Item"), item)
		w.expectIn("Muster-Written-By", w.trailer("Muster-Written-By"), rig.Generic)
		w.expectIn("Muster-Reviewed-By", w.trailer("Muster-Reviewed-By"), rig.Claude)
		w.expectIn("Muster-Check", w.trailer("Muster-Check"), "note-tree", "test -e three")
		expect(w, "the item's commit", w.Item(item).Commit, w.base())
		expect(w, "the person's checkout", w.Git("status", "--short"), "")
		expect(w, "branches", w.Git("branch", "--format=%(refname:short)"), "main")
		diff := w.Must("work", "diff", item)
		w.expectIn("work diff", diff, "one", "three")
		w.expectNotIn("work diff", diff, "later")
	})
}

func TestTheTitleStandsInForASubject(t *testing.T) {
	w := inRepository(t)
	base := w.base()
	w.writes(twoCommits)
	w.AwaitPhase(w.automatic(), board.PhaseDone)
	expect(w, "subjects", w.subjects(base), []string{"Write"})
	expect(w, "trailers of what did not happen", w.trailer("Muster-Reviewed-By"), "")
}

func TestLandingByMergeKeepsTheHistory(t *testing.T) {
	w := inRepository(t)
	w.Set("work.landing", "merge")
	base, item := w.base(), w.gateOf(twoCommits)
	w.Commit("later", "")
	w.Must("work", "merge", item)
	w.expectIn("subjects", strings.Join(w.subjects(base), "\n"), "One\nTwo", "Write later")
	w.Git("merge-base", "--is-ancestor", w.Item(item).Commit, "main")

	w.Set("work.landing", "rebase")
	w.expectIn("a mistake", w.Run("work", "ls").Stderr, "work.landing", "squash")
}

func TestAViewsCommitsStayUnlessItIsSquashed(t *testing.T) {
	w := inRepository(t)
	base := w.base()
	w.Must("merge", w.worked(twoCommits).ID.String())
	expect(w, "subjects", w.subjects(base), []string{"One", "Two"})

	v := w.worked("git rm -q one; git commit -qm Three; touch four")
	w.Commit("later", "")
	base = w.base()
	w.Must("merge", v.ID.String(), "--squash")
	expect(w, "parents", w.Git("log", "-1", "--format=%P"), base)
	expect(w, "files", w.files(), []string{"README", "four", "later", "two"})

	// The session goes on, and may change what it has already landed.
	w.shell(v.Dir, "echo more >four")
	base = w.base()
	w.Must("merge", v.ID.String(), "--squash")
	expect(w, "parents and changes", w.Git("log", "-1", "--format=%P", "--name-only"), base+"\n\nfour")
	w.expectNotIn("archive", w.Must("archive", v.ID.String()), "Kept")
}

func TestWhatALaterRunRemovedNeverReachesTheBase(t *testing.T) {
	each(t, map[string]string{"a key": privateKey, "60 MB": "head -c 60000000 /dev/zero >deploy"}, func(w world, add string) {
		w.writes("touch code; "+add, "rm deploy")
		w.AwaitPhase(w.automatic("--check", "test ! -e deploy"), board.PhaseDone)
		w.expectNotIn("the base's history", w.Git("rev-list", "--objects", "main"), "deploy")
	})
}

func TestAKeyInTheHistoryHoldsALandingByMerge(t *testing.T) {
	w := inRepository(t)
	w.Set("work.landing", "merge")
	w.writes("touch code; "+privateKey, "rm deploy")
	w.awaitRest(w.automatic("--check", "test ! -e deploy"))
	w.expectNotIn("the base's history", w.Git("rev-list", "--objects", "main"), "deploy")
}

func TestACommitThatThePersonDroppedStaysDropped(t *testing.T) {
	type drop struct {
		landing, command string
		files            []string
	}
	const reset, amend = "git reset -q --hard HEAD~", "git mv mistake better; git commit -q --amend -m Better"
	each(t, map[string]drop{
		"reset":           {"", reset, []string{"README", "code"}},
		"amend":           {"", amend, []string{"README", "better", "code"}},
		"reset, by merge": {"merge", reset, []string{"README", "code"}},
	}, func(w world, c drop) {
		if c.landing != "" {
			w.Set("work.landing", c.landing)
		}
		w.Commit("mistake", "a password\n")
		item := w.gateOf("echo work >code", "--check", w.noting("seen", "$(ls | tr -d '\\n')"))
		w.shell(w.Dir, c.command)
		w.Must("work", "merge", item)
		expect(w, "files", w.files(), c.files)
		w.expectNotIn("the history", w.Git("log", "--format=%s"), "mistake")
		expect(w, "what the checks saw", w.noted("seen")[1:], []string{strings.Join(c.files, "")})
	})
}

func TestThePersonIsAskedWhenAHookRefusesTheMessage(t *testing.T) {
	w := inRepository(t)
	w.WriteProgram("project/.git/hooks/commit-msg", `grep -q '^PROJ-[0-9]' "$1" || { echo name a ticket; exit 1; }`)
	w.writes("touch code")
	base, item := w.base(), w.automatic()
	it := w.AwaitPhase(item, board.PhaseEscalated)
	w.expectIn("reason", it.Reason, "name a ticket", "--message")
	w.ExpectRuns(it, "implement succeeded")
	expect(w, "the base", w.base(), base)

	w.Must("work", "edit", item, "--message", "PROJ-7 Write the code")
	if w.Item(item).Phase == board.PhaseEscalated {
		w.Must("work", "approve", item)
	}
	w.ExpectRuns(w.AwaitPhase(item, board.PhaseDone), "implement succeeded")
	expect(w, "subjects", w.subjects(base), []string{"PROJ-7 Write the code"})
	w.expectIn("Muster-Item", w.trailer("Muster-Item"), item)
}

func TestAHookCannotChangeTheTreeThatLands(t *testing.T) {
	w := inRepository(t)
	w.WriteProgram("project/.git/hooks/pre-commit", "echo again >>stamp; git add stamp")
	w.writes("touch code")
	w.AwaitPhase(w.automatic("--check", w.noting("trees", "$(git rev-parse 'HEAD^{tree}')")), board.PhaseDone)
	expect(w, "the trees that were checked", w.noted("trees"), []string{w.Git("rev-parse", "main^{tree}")})
}

func (w world) signWithSSH() {
	w.T.Helper()
	w.Need("ssh-keygen")
	w.shell(w.UserHome, `ssh-keygen -q -t ed25519 -N '' -f key; echo "pat@example.com $(cat key.pub)" >signers`)
	w.shell(w.Dir, "git config gpg.format ssh; git config user.signingKey ~/key; git config gpg.ssh.allowedSignersFile ~/signers; git config commit.gpgSign true")
}

func TestWhatLandsIsSignedAsThePersonsCommitsAre(t *testing.T) {
	each(t, map[string]string{"squash": "squash", "merge": "merge"}, func(w world, landing string) {
		w.Set("work.landing", landing)
		w.signWithSSH()
		base, item, view := w.base(), w.gateOf("touch code"), w.worked("touch more").ID.String()
		w.Commit("later", "")
		w.Must("work", "merge", item)
		w.Must("merge", view)
		for commit := range strings.Lines(w.Git("log", "--format=%G? %s", base+"..main")) {
			expect(w, "the signature of "+commit, commit[:1], "G")
		}
	})
}

func TestASignerThatWaitsHasADeadline(t *testing.T) {
	w := inRepository(t)
	w.signWithSSH()
	signer := w.WriteProgram("signer", w.Pausing("passphrase")+`; exec ssh-keygen "$@"`)
	w.Git("config", "gpg.ssh.program", signer)
	w.writes("touch code")
	base, item := w.base(), w.automatic()
	w.expectIn("reason", w.AwaitPhase(item, board.PhaseEscalated).Reason, "sign")
	w.AwaitExit(w.AwaitPausing("passphrase", 1))
	expect(w, "the base", w.base(), base)

	w.Let("passphrase")
	w.Must("work", "approve", item)
	w.AwaitPhase(item, board.PhaseDone)
	w.Git("verify-commit", "main")
}

func TestAMergeDoesNotOverwriteAnIgnoredFileOfThePersons(t *testing.T) {
	w := inRepository(t)
	w.Commit(".gitignore", "local.conf\n")
	item := w.gateOf("echo theirs >local.conf; git add -f local.conf")
	w.Write("local.conf", "mine\n")
	w.expectIn("the refusal", w.ExpectRefusal(board.WouldLoseWork, "work", "merge", item), "local.conf")
	expect(w, "local.conf", w.Read("local.conf"), "mine\n")
	w.Check(os.Remove(w.Dir + "/local.conf"))
	w.Must("work", "merge", item)
}
