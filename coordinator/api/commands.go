package api

import (
	"encoding/json"
	"fmt"

	"muster/board"
)

// commands are those that a client may send. What hosts observe and what
// workers find comes only from inside the coordinator.
var commands = []decoder{
	decoderFor[board.Send](), decoderFor[board.Edit](), decoderFor[board.Move](),
	decoderFor[board.Drop](), decoderFor[board.Resend](), decoderFor[board.Release](),
	decoderFor[board.Done](), decoderFor[board.Hold](), decoderFor[board.Reopen](),
	decoderFor[board.Stop](), decoderFor[board.Resume](), decoderFor[board.Interrupt](),
	decoderFor[board.Attach](), decoderFor[board.OpenSidecar](), decoderFor[board.PressKeys](), decoderFor[board.AnswerDialog](),
	decoderFor[board.Archive](), decoderFor[board.Unarchive](),
	decoderFor[board.Pin](), decoderFor[board.Unpin](), decoderFor[board.Rename](), decoderFor[board.Seen](),
	decoderFor[board.AskApproach](), decoderFor[board.ApproveApproach](), decoderFor[board.MergeView](), decoderFor[board.Update](),
	decoderFor[board.OpenPull](), decoderFor[board.RecordPull](),

	decoderFor[board.EditItem](), decoderFor[board.Approve](), decoderFor[board.Retry](), decoderFor[board.Say](),
	decoderFor[board.Note](),
	decoderFor[board.Merge](), decoderFor[board.Overrule](), decoderFor[board.SendBack](), decoderFor[board.Cancel](), decoderFor[board.Complete](),
	decoderFor[board.ArchiveItem](), decoderFor[board.UnarchiveItem](), decoderFor[board.HandIn](),
	decoderFor[board.PauseWork](), decoderFor[board.ResumeWork](), decoderFor[board.AcceptRepoConfig](), decoderFor[board.Allow](),

	decoderFor[board.Prune](), decoderFor[board.Relocate](),
}

type unmarshaler func([]byte, any) error

type decoder struct {
	kind   board.Kind
	decode func(json.RawMessage, unmarshaler) (board.Command, error)
}

func decoderFor[C board.Command]() decoder {
	var zero C
	return decoder{zero.Kind(), func(body json.RawMessage, unmarshal unmarshaler) (board.Command, error) {
		var command C
		err := unmarshal(body, &command)
		return command, err
	}}
}

// Decode returns the request's command.
func (r Request) Decode() (board.Command, error) { return r.decode(json.Unmarshal) }

func (r Request) decode(unmarshal unmarshaler) (board.Command, error) {
	for _, d := range commands {
		if d.kind == r.Kind {
			return d.decode(r.Command, unmarshal)
		}
	}
	return nil, fmt.Errorf("this coordinator has no command %q", r.Kind)
}
