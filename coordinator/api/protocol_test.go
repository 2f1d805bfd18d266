package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"testing"

	"muster/board"
)

func decode(frame []byte) (board.Command, error) {
	var request Request
	if err := json.Unmarshal(frame, &request); err != nil {
		return nil, err
	}
	return request.Decode()
}

func commandFrame(kind board.Kind, body string) []byte {
	return fmt.Appendf(nil, `{"op":"command","newer":1,"kind":%q,"command":%s}`, kind, body)
}

func TestDecode(t *testing.T) {
	for body, want := range map[string]board.Command{
		`{"view":"v7","text":"hi","key":"k","now":true,"newer":1}`: board.Send{View: 7, Text: "hi", Key: "k", Now: true},
		`{"message":"m12","position":2}`:                           board.Move{Message: 12, Position: 2},
		`{"view":"v7","Environment":"../config.toml"}`:             board.Resume{View: 7},
	} {
		if got, err := decode(commandFrame(want.Kind(), body)); !reflect.DeepEqual(got, want) || err != nil {
			t.Errorf("%s: got %+v, %v", body, got, err)
		}
	}
	for _, body := range []string{`{"view":"m7"}`, `{"view":"v-1"}`, `{"view":7}`, `[]`} {
		if got, err := decode(commandFrame("done", body)); err == nil {
			t.Errorf("%s was read as %+v", body, got)
		}
	}
}

func TestEnvironmentArrivesByteForByte(t *testing.T) {
	sent := Request{Env: Environment{"NAME=caf\xe9", "EMPTY=", "LINES=one\ntwo"}}
	frame, err := json.Marshal(sent)
	var got Request
	if err = errors.Join(err, json.Unmarshal(frame, &got)); err != nil || !reflect.DeepEqual(got.Env, sent.Env) {
		t.Errorf("got %q (%v), want %q", got.Env, err, sent.Env)
	}
}

func TestAClientCannotSpeakForAHostOrAWorker(t *testing.T) {
	for _, command := range []board.Command{
		board.Create{}, board.Observe{}, board.Connected{}, board.HostGone{}, board.Swept{}, board.Recover{}, board.Tick{},
		board.AddItem{}, board.JobFinished{}, board.Restaff{}, board.ReportRefused{}, board.Reconsider{},
	} {
		if _, err := decode(commandFrame(command.Kind(), "{}")); err == nil {
			t.Errorf("%s was accepted", command.Kind())
		}
	}
}

func TestOnlyARefusalHasACode(t *testing.T) {
	for want, cause := range map[board.Code]error{
		board.Busy: fmt.Errorf("wrapped: %w", board.Refuse(board.Busy, "later")),
		"":         errors.New("disk full"),
	} {
		var response Response
		data, err := json.Marshal(Failed(cause))
		if err := errors.Join(err, json.Unmarshal(data, &response)); err != nil {
			t.Fatal(err)
		}
		if got := response.Failure(); got == nil || board.CodeOf(got) != want {
			t.Errorf("%v arrived as %#v", cause, got)
		}
	}
}

// FuzzDecode checks that whatever is decoded is a command that the rules can decide.
func FuzzDecode(f *testing.F) {
	for _, d := range commands {
		f.Add(commandFrame(d.kind, `{"view":"v1","message":"m1","text":"hi","name":"n","position":9223372036854775807}`))
	}
	f.Add(commandFrame("send", "null"))
	f.Fuzz(func(t *testing.T, frame []byte) {
		command, err := decode(frame)
		if err != nil {
			return
		}
		body, err := json.Marshal(command)
		again, againErr := decode(commandFrame(command.Kind(), string(body)))
		if err := errors.Join(err, againErr); err != nil || !reflect.DeepEqual(again, command) {
			t.Fatalf("%+v came back as %+v, %v", command, again, err)
		}
		state := board.NewState(board.Changes{})
		request := board.Request{Source: board.SourceUser, Policy: board.DefaultPolicy()}
		request.Command = board.Create{Program: board.Program{Agent: "claude", Argv: []string{"claude"}}, Prompt: "go"}
		state.Apply(request)
		request.Command = command
		if outcome := state.Apply(request); outcome.Result.Refusal != nil && !outcome.Changes.Empty() {
			t.Fatalf("%+v was refused, and changed %+v", command, outcome.Changes)
		}
	})
}
