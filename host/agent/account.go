package agent

import (
	"time"

	"muster/board"
)

// Account is what a transcript says of the last turn in it.
type Account struct {
	// Conversation is the one that was read, if the adapter had to find it without hooks.
	Conversation board.Conversation
	Began        bool
	// End has no phase while the turn runs.
	End   State
	Reply string
	// Refused is set if the person said no to one of the turn's dialogs.
	Refused bool
}

// Inquiry asks for the [Account] of a turn.
type Inquiry struct {
	// After is where the transcript ended before the turn.
	After board.TranscriptMark
	// Prompt is muster's message that began the turn, if one did, and Sent is when.
	Prompt string
	Sent   time.Time
	// Over is set if the turn is known to have ended, so that its end is worth a short wait.
	Over bool
}

// witness is an adapter whose transcripts show how a turn goes.
type witness interface{ account(Inquiry) Account }

// endWriteLag bounds the wait for the end of a turn to reach the transcript.
const endWriteLag = time.Second

// Recount answers an inquiry. The account is empty where the transcript cannot tell.
func Recount(adapter Adapter, q Inquiry) (account Account) {
	if w, ok := adapter.(witness); ok {
		awaitWrite(time.Now().Add(endWriteLag), func() bool {
			account = w.account(q)
			return !q.Over || account.End.Phase != 0
		})
	}
	return account
}

// readAccount has add go through the lines of a transcript that follow a mark.
func readAccount(transcript string, after board.TranscriptMark, add func(*Account, []byte)) (account Account) {
	if after.Transcript != transcript {
		after.Offset = 0
	}
	_ = readLines(transcript, after.Offset, func(line []byte) bool { // unreadable is as good as silent
		add(&account, line)
		return true
	})
	return account
}

// begin starts a turn, unless this is more input for the one that runs.
func (a *Account) begin() {
	if !a.Began || a.End.Phase != 0 {
		*a = Account{Began: true}
	}
}

// end is ignored before a beginning: that is the late end of the turn before.
func (a *Account) end(phase Phase, failure board.Failure) {
	if a.Began {
		a.End = State{Source: board.FromTranscript, Phase: phase, Failure: failure}
	}
}
