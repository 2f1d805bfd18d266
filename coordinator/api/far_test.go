package api

import (
	"encoding/json"
	"strings"
	"testing"

	"muster/board"
)

func TestAStrictRequestIsNeverUnderstoodInPart(t *testing.T) {
	for request, unknown := range map[string]string{
		`{"op":"list","colour":"red"}`:                                                        "",
		`{"op":"list","strict":true,"all":true}`:                                              "",
		`{"op":"list","strict":true,"colour":"red"}`:                                          "colour",
		`{"op":"start","strict":true,"start":{"colour":"red"}}`:                               "colour",
		`{"op":"command","strict":true,"kind":"send","command":{"view":"v1","text":"hi"}}`:    "",
		`{"op":"command","strict":true,"kind":"send","command":{"view":"v1","colour":"red"}}`: "colour",
		`{"op":"command","strict":true,"kind":"paint","command":{"view":"v1"}}`:               "paint",
	} {
		err := json.Unmarshal([]byte(request), new(Request))
		if (err == nil) != (unknown == "") || err != nil && !strings.Contains(err.Error(), unknown) {
			t.Errorf("%s: got %v, want a complaint of %q", request, err, unknown)
		}
	}
}

func TestWordsForAnAgentKeepTheirIDAcrossABreak(t *testing.T) {
	for _, command := range []board.Command{board.Send{}, board.AskApproach{}, board.Say{}, board.Note{}, board.CommentOnItem(1, nil), board.Retry{}} {
		if !(Request{Op: OpCommand, Kind: command.Kind()}).adds() {
			t.Errorf("%s would be doubled if it were given again", command.Kind())
		}
	}
}
