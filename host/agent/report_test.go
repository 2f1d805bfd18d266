package agent

import (
	"encoding/base64"
	"testing"
)

// FuzzParseReport checks that whatever precedes a report's fields cannot change their meaning.
func FuzzParseReport(f *testing.F) {
	f.Add("app=claude:state=working", "approve Bash: ls")
	f.Add("msg=!!:state:=::id=a/b", "\x00\xff=:")
	f.Add("state=error:msg=NDI5", "limit resets at 3am")
	f.Fuzz(func(t *testing.T, before, message string) {
		if s, ok := ParseReport(before).state(); ok && s.Phase == 0 {
			t.Fatalf("a state with no phase: %+v", s)
		}
		want := Report{State: ReportedError, Kind: "question", Message: message}
		for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawStdEncoding} {
			got := ParseReport(before + ":state=error:kind=question:id=:msg=" + encoding.EncodeToString([]byte(message)))
			if s, _ := got.state(); got != want || s.Phase != Failed || s.Failure.Kind == "" {
				t.Fatalf("got %+v, which means %+v", got, s)
			}
		}
	})
}
