package keys

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

// split feeds chunks to a splitter and then gives up waiting.
func split(chunks ...string) []Piece {
	leaving, _ := NewLeaving(strings.Fields(DetachKeys), strings.Fields(NextKeys))
	s := Splitter{Leaving: leaving}
	var pieces []Piece
	for _, chunk := range chunks {
		pieces = append(pieces, s.Split([]byte(chunk))...)
	}
	return append(pieces, s.Flush()...)
}

// meanings gives each byte the kind of its piece, so it does not matter how text is divided.
func meanings(pieces []Piece) (data []byte, kinds []Kind) {
	for _, piece := range pieces {
		data = append(data, piece.Bytes...)
		kinds = append(kinds, slices.Repeat([]Kind{piece.Kind}, len(piece.Bytes))...)
	}
	return data, kinds
}

var singleKeys = map[Kind][]string{
	Text:   {"hello 日本", "\x1b[97u", "\x1b[97;2u", "\x1b[97:65;2;65u", "\x1b[27;2;65~"},
	Enter:  {"\r", "\x1b[13u", "\x1b[13;129u", "\x1b[57414u"},
	Escape: {"\x1b", "\x1b[27u", "\x1b[27;1:1u"},
	CtrlC:  {"\x03", "\x1b[99;5u", "\x1b[27;5;99~", "\x1b[1089::99;5u"},
	CtrlU:  {"\x15", "\x1b[117;5u"},
	Detach: {
		"\x11", "\x1c", "\x1b[113;5u", "\x1b[92;5u", "\x1b[113;69:1u", "\x1b[27;5;113~", "\x1b[1081::113;5u",
		"\x1b[1081;5u", "\x1b[27;5;1081~", "\x1b[1590::113;5u",
	},
	Next: {"\x1d", "\x1b[93;5u", "\x1b[1098;5u"},
	Other: {
		"\n", "\t", "\x7f", "\x1b[A", "\x1bOP", "\x1b[Z", "\x1b[3~", "\x1bb", "\x1bж", "\x1b\r",
		"\x1b[13;2u", "\x1b[27;2;13~", "\x1b[113;7u", "\x1b[127u", "\x1b[", "\x1b]",
		"\x1b[97::113;5u", // ctrl+a on AZERTY, where q would be
	},
	Report: {
		"\x1b[I", "\x1b[O", "\x1b[<0;10;5M", "\x1b[<0;10;5m", "\x1b[M !\x11", "\x1b[12;40R", "\x1b[?62;22c", "\x1b[?1u",
		"\x1b[?2026;2$y", "\x1b]11;rgb:0/0/0\a", "\x1b]52;c;AA\x1b\\", "\x1bP>|xterm\x1b\\", "\x1b_Gi=1;OK\x1b\\",
		"\x1b[113;5:3u", "\x1b[1;1:3A", "\x1b[57441;2u",
	},
}

func TestKinds(t *testing.T) {
	for want, inputs := range singleKeys {
		for _, input := range inputs {
			if got := split(input); len(got) != 1 || got[0].Kind != want || string(got[0].Bytes) != input {
				t.Errorf("%q: got %v, want one piece of kind %d", input, got, want)
			}
		}
	}
}

func TestEscapeDoesNotSwallowDetachOrAnotherEscape(t *testing.T) {
	for input, want := range map[string][]Kind{"\x1b\x11": {Escape, Detach}, "\x1b\x1b": {Escape, Escape}} {
		if _, got := meanings(split(input)); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", input, got, want)
		}
	}
}

func TestAPasteInPiecesIsOnePaste(t *testing.T) {
	const paste = pasteStart + "one\r\r\x11two\x1b[113;5u\x1b[20" + pasteEnd
	want := append(slices.Repeat([]Kind{Pasted}, len(paste)), CtrlC)
	for cut := len(pasteStart); cut <= len(paste); cut++ {
		var s Splitter
		pieces := slices.Clone(s.Split([]byte(paste[:cut])))
		pieces = append(pieces, s.Flush()...) // however long the rest takes
		pieces = append(pieces, s.Split([]byte(paste[cut:]+"\x03"))...)
		if _, got := meanings(pieces); !slices.Equal(got, want) {
			t.Errorf("cut at %d: got %v", cut, got)
		}
	}
}

func TestAnEndlessSequenceIsPassedOn(t *testing.T) {
	var s Splitter
	s.Split([]byte("\x1b]52;c;"))
	if data, _ := meanings(s.Split(bytes.Repeat([]byte("A"), maxSequence))); len(data) <= maxSequence || s.Pending() != 0 {
		t.Errorf("%d bytes were passed on and %d are held", len(data), s.Pending())
	}
}

// FuzzSplitter checks that no byte is lost, or changes its meaning with where the stream is cut.
func FuzzSplitter(f *testing.F) {
	for _, inputs := range singleKeys {
		f.Add(strings.Join(inputs, ""))
	}
	f.Add("a" + pasteStart + "\x11\x1b[201" + pasteEnd + "\x1b")
	f.Fuzz(func(t *testing.T, input string) {
		const endPaste = pasteEnd + pasteEnd // the first may finish some other sequence
		input = input[:min(len(input), 1<<10)] + endPaste
		var bytewise []string
		for i := range len(input) {
			bytewise = append(bytewise, input[i:i+1])
		}
		data, want := meanings(split(input))
		cutData, got := meanings(split(bytewise...))
		if string(data) != input || string(cutData) != input || !slices.Equal(got, want) {
			t.Fatalf("whole: %q %v\nbytewise: %q %v", data, want, cutData, got)
		}
	})
}

func TestEncode(t *testing.T) {
	for modes, keys := range map[Modes]map[string]string{
		{}: {
			"Enter": "\r", "Escape": "\x1b", "BSpace": "\x7f", "Space": " ", "BTab": "\x1b[Z", "S-Tab": "\x1b[Z",
			"Up": "\x1b[A", "C-Left": "\x1b[1;5D", "F1": "\x1bOP", "F5": "\x1b[15~", "S-PgUp": "\x1b[5;2~",
			"C-c": "\x03", "C-\\": "\x1c", "C-Space": "\x00", "M-x": "\x1bx", "C-M-a": "\x1b\x01", "S-é": "É", "S-Enter": "\r",
			"y": "y", "enter": "enter", "C-": "C-", "C-section": "C-section", "": "",
		},
		{AppCursor: true}: {"Up": "\x1bOA", "Home": "\x1bOH", "S-Up": "\x1b[1;2A"},
		{Extended: true}:  {"Enter": "\r", "S-Enter": "\x1b[13;2u", "M-Enter": "\x1b\r", "C-c": "\x03"},
	} {
		for name, want := range keys {
			if got := Encode(name, modes); got != want {
				t.Errorf("%q with %+v: got %q, want %q", name, modes, got, want)
			}
		}
	}
}

func TestNothingIsGivenOutInParts(t *testing.T) {
	for _, key := range []string{"日", "🙂", "\x1bж", "\x1b[<0;10;5M", "\x1b[M !!", "\x1bOP", "\x1b[1;5D", "\x1b]11;rgb:0/0/0\x1b\\"} {
		for cut := 1; cut < len(key); cut++ {
			var s Splitter
			early := s.Split([]byte(key[:cut]))
			if wait := s.Patience(); early != nil || wait == 0 || (wait == escapeWait) != (key[:cut] == "\x1b") {
				t.Errorf("%q cut at %d: got %v, and a wait of %v", key, cut, early, wait)
			}
			if got := s.Split([]byte(key[cut:])); len(got) != 1 || string(got[0].Bytes) != key || s.Patience() != 0 {
				t.Errorf("%q cut at %d: got %v", key, cut, got)
			}
		}
	}
}

func TestABrokenSequenceDoesNotSwallowTheNextKey(t *testing.T) {
	for _, scrap := range []string{"\x1b[<0;1", "\x1b[", "\x1bO", "\x1b]11;rgb", "\x1bP", "\x1b_", "\xe6\x97"} {
		for _, detach := range []string{"\x11", "\x1b[113;5u"} {
			if got := split(scrap, detach); len(got) != 2 || got[1].Kind != Detach {
				t.Errorf("%q and then %q: got %v", scrap, detach, got)
			}
		}
	}
}

func TestChosenKeysLeaveInEveryEncoding(t *testing.T) {
	for name, encodings := range map[string][]string{
		"ctrl+g":     {"\a", "\x1b[103;5u", "\x1b[27;5;103~", "\x1b[1087;5u"},
		"ctrl+space": {"\x00", "\x1b[32;5u"},
		"alt+d":      {"\x1bd", "\x1b[100;3u", "\x1b[948::100;3u"},
		"ctrl+alt+q": {"\x1b\x11", "\x1b[113;7u"},
		"f2":         {"\x1bOQ", "\x1b[Q", "\x1b[12~", "\x1b[1;129Q"},
		"f12":        {"\x1b[24~"},
	} {
		leaving, err := NewLeaving([]string{name}, nil)
		if err != nil {
			t.Fatal(err)
		}
		s := Splitter{Leaving: leaving}
		for _, key := range encodings {
			if got := s.Split([]byte(key)); len(got) != 1 || got[0].Kind != Detach || !strings.Contains(leaving.Ends(), key[len(key)-1:]) {
				t.Errorf("%s as %q: got %v", name, key, got)
			}
		}
		for _, piece := range s.Split([]byte("\x11\x1c\x1b[113;5udg \x1b[24;2~\x1b[100;4u")) {
			if piece.Kind == Detach {
				t.Errorf("%q was taken for %s", piece.Bytes, name)
			}
		}
	}
}

func TestAProgramGetsKeysAsItAskedForThem(t *testing.T) {
	for _, c := range []struct {
		key   string
		flags int
		want  string
	}{
		{"\x1b[1089::99;5u", 1, "\x1b[1089;5u"}, {"\x1b[1089::99;5u", 5, "\x1b[1089::99;5u"},
		{"\x1b[1086:1054:106;2;1054u", 0, "О"}, {"\x1b[97;;97u", 25, "\x1b[97;;97u"},
		{"\x1b[1086:1054:106;2u", 1, "О"},
		{"\x1b[13u", 1, "\r"}, {"\x1b[13u", 9, "\x1b[13u"}, {"\x1b[13;2u", 0, "\x1b[13;2u"},
		{"\x1b[57441;2u", 0, ""}, {"\x1b[27u", 1, "\x1b[27u"}, {"\x1b[?1u", 0, "\x1b[?1u"},
	} {
		if got, differs := split(c.key)[0].AsAsked(c.flags); string(got) != c.want || differs != (c.key != c.want) {
			t.Errorf("%q with flags %d: got %q, want %q", c.key, c.flags, got, c.want)
		}
	}
}
