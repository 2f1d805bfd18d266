package store

import "muster/board"

var views = table[board.View]{"views", 1, func(v *board.View) []column {
	p, s := &v.Program, &v.Session
	return append([]column{
		{"id", &v.ID}, {"revision", &v.RowVersion}, {"name", &v.Name}, {"dir", &v.Dir}, {"branch", &v.Branch},
		{"cols", &v.Size.Cols}, {"rows", &v.Size.Rows}, {"created", moment{&v.Created}}, {"since", moment{&v.Since}},
		{"pinned", &v.Pinned}, {"archived", &v.Archived}, {"archived_at", moment{&v.ArchivedAt}}, {"environment", &v.Environment},
		{"verdict", &v.Verdict}, {"verdict_at", moment{&v.VerdictAt}},

		{"agent", &p.Agent}, {"argv", document{&p.Argv}}, {"resume_argv", document{&p.ResumeArgv}},
		{"model", &p.Model}, {"effort", &p.Effort}, {"resumes", &p.Resumes},
		{"access", &p.Access}, {"allowed", document{&p.Allowed}}, {"containment", &p.Containment}, {"granted", document{&p.Granted}},

		{"conversation", &v.Conversation.ID}, {"transcript", &v.Conversation.Transcript}, {"reply", &v.Reply},
		{"left_as", document{&v.Left}}, {"exchange", &v.Exchange.Message}, {"exchange_cut", &v.Exchange.Cut}, {"parent", &v.Parent},
		{"sidecar", document{&v.Sidecar}}, {"ports", document{&v.Ports}},
		{"failure", &v.Failure.Kind}, {"failure_message", &v.Failure.Message}, {"failure_until", moment{&v.Failure.Until}},
		{"restarts", &v.Recovery.Restarts}, {"restart_at", moment{&v.Recovery.RestartAt}},
		{"retries", &v.Recovery.Retries}, {"limit_waits", &v.Recovery.LimitWaits},

		{"instance", &s.Instance}, {"life", &s.Life}, {"host_pid", &s.HostPID}, {"agent_pid", &s.AgentPID},
		{"cursor", &s.Cursor}, {"activity", &s.Status.Activity}, {"dialog", &s.Status.Dialog},
		{"detail", &s.Status.Detail}, {"gate", &s.Status.Input}, {"evidence", &s.Status.Source},
		{"degraded", &s.Status.Degraded}, {"attached", &s.Status.Attached}, {"stalled", &s.Status.Stalled},
		{"background", &s.Status.Background}, {"unclear", &s.Status.Unclear},
		{"opening", &s.Status.Opening}, {"open_dialog", document{&s.Dialog}},
		{"offers", &s.Offers}, {"prompt", &s.Prompt}, {"interrupt_at", moment{&s.InterruptAt}},
		{"release_at", moment{&s.ReleaseAt}}, {"park_at", moment{&s.ParkAt}}, {"dismissed", &s.Dismissed},
		{"held_since", moment{&s.HeldSince}}, {"held_long", &s.HeldLong},
		{"ending", &s.Ending}, {"end_note", &s.EndNote}, {"again", &s.Again}, {"interrupted", &s.Interrupted},

		{"item", &v.Item}, {"run", &v.Run}, {"role", &v.Role}, {"continues", &v.Continues}, {"prepared", &v.Prepared},
		{"forks", &v.Forks}, {"planning", &v.Approach}, {"unread", &v.Unread}, {"merge_refused", &v.MergeRefused},
		{"occasion", &v.Alert.Occasion}, {"alert", &v.Alert.Text}, {"reference", &v.Reference}, {"landing", &v.Landing},
		{"tokens_in", &v.Usage.Input}, {"tokens_cached", &v.Usage.Cached}, {"tokens_out", &v.Usage.Output}, {"cost", &v.Usage.Cost},
		{"meter", document{&v.Meter}}, {"windows", document{&v.Windows}}, {"turn_ended", moment{&v.TurnEnded}},
		{"merged_at", moment{&v.MergedAt}}, {"limited_at", moment{&v.Limited.At}}, {"limited_until", moment{&v.Limited.Until}},
		{"drift", document{&v.Drift}}, {"updating", document{&v.Updating}},
		{"pulling", document{&v.Pulling}}, {"pull", document{&v.Pull}},
	}, placeColumns(&v.Place, &v.RepoConfig, &v.Merging, &v.Cleanup)...)
}}

func placeColumns(p *board.Place, repoConfig *board.RepoConfig, m *board.Merging, cleanup *board.Cleanup) []column {
	return []column{
		{"place_dir", &p.Dir}, {"repo", &p.Repo}, {"git", &p.Git}, {"base", &p.Base}, {"own_branch", &p.Branch},
		{"worktree", &p.Worktree}, {"recipe", document{repoConfig}}, {"cleanup_due", &cleanup.Due}, {"kept", &cleanup.Kept},
		{"set_aside", &cleanup.SetAside}, {"cleanup_soon", &cleanup.Soon}, {"base_remote", &p.Remote},
		{"merge_step", &m.Step}, {"merge_epoch", &m.Epoch}, {"merge_tries", &m.Tries}, {"merge_base", &m.Base}, {"merge_commit", &m.Commit},
	}
}

var messages = table[board.Message]{"messages", 1, func(m *board.Message) []column {
	return []column{
		{"id", &m.ID}, {"view", &m.View}, {"author", &m.Author}, {"key", &m.Key}, {"command", &m.Command},
		{"urgent", &m.Urgent}, {"created", moment{&m.Created}}, {"rank", &m.Rank}, {"stage", &m.Stage},
		{"finished", &m.Finished}, {"paused", &m.Paused}, {"note", &m.Note}, {"not_before", moment{&m.NotBefore}},
		{"attempt", &m.Attempt}, {"offer_instance", &m.Offer.Instance}, {"offer_serial", &m.Offer.Serial},
		{"offer_at", moment{&m.Offer.At}}, {"mark_transcript", &m.Mark.Transcript}, {"mark_offset", &m.Mark.Offset},
		{"cause", &m.Cause}, {"purpose", &m.Purpose}, {"plans", &m.Plans}, {"files", document{&m.Files}}, {"text", &m.Text},
	}
}}

var answers = table[board.Answer]{"answers", 0, func(a *board.Answer) []column {
	return []column{
		{"command", &a.Command}, {"view", &a.Result.View}, {"message", &a.Result.Message},
		{"item", &a.Result.Item}, {"refusal", document{&a.Result.Refusal}},
	}
}}

var events = table[board.Event]{"events", 0, func(e *board.Event) []column {
	return []column{
		{"seq", &e.Seq}, {"time", moment{&e.Time}}, {"kind", &e.Kind}, {"source", &e.Source},
		{"subject", &e.Subject}, {"message", &e.Message}, {"detail", &e.Detail}, {"refused", &e.Refused},
	}
}}
