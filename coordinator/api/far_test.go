package api

import (
	"encoding/json"
	"strings"
	"testing"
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
