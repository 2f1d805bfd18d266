package vt

import (
	"fmt"
	"strings"
	"testing"
)

// exchange returns the replies to input, and what is forwarded of it.
func exchange(input string) (replies, forwarded string) {
	term := New(80, 24, Options{Version: "test 1.0", Reply: func(answer []byte) { replies += string(answer) }})
	forwarded = string(term.Forward(nil, []byte(input)))
	return replies, forwarded
}

func TestQueriesAreAnsweredAndNotForwarded(t *testing.T) {
	for _, test := range []struct{ setup, query, answer string }{
		{"", "\x1b[c", "\x1b[?62;22c"},
		{"", "\x1bZ", "\x1b[?62;22c"},
		{"", "\x1b[>c", "\x1b[>1;10;0c"},
		{"", "\x1b[5n", "\x1b[0n"},
		{"\x1b[3;4H", "\x1b[6n", "\x1b[3;4R"},
		{"\x1b[5;9r\x1b[?6h\n", "\x1b[?6n", "\x1b[?2;1;1R"},
		{"", "\x1b[>0q", "\x1bP>|test 1.0\x1b\\"},
		{"\x1b[>5u", "\x1b[?u", "\x1b[?5u"},
		{"\x1b[>4;2m", "\x1b[?4m", "\x1b[>4;2m"},
		{"", "\x1b[?2026$p", "\x1b[?2026;2$y"},
		{"", "\x1b[?25$p", "\x1b[?25;1$y"},
		{"\x1b[?1016h", "\x1b[?1016$p", "\x1b[?1016;1$y"},
		{"", "\x1b[?69$p", "\x1b[?69;0$y"},
		{"\x1b[4h", "\x1b[4$p", "\x1b[4;1$y"},
		{"", "\x1b[14t\x1b[16t\x1b[18t", "\x1b[4;480;800t\x1b[6;20;10t\x1b[8;24;80t"},
		{"", "\x1b[?2048h", "\x1b[48;24;80;480;800t"},
		{"\x1b[1;4:3m", "\x1bP$qm\x1b\\", "\x1bP1$r0;1;4:3m\x1b\\"},
		{"\x1b[2;5r", "\x1bP$qr\x1b\\", "\x1bP1$r2;5r\x1b\\"},
		{startSelective, "\x1bP$q\"q\x1b\\", "\x1bP1$r1\"q\x1b\\"},
		{startGuarded, "\x1bP$q\"q\x1b\\", "\x1bP1$r0\"q\x1b\\"},
		{"", "\x1bP$qecho\x1b\\", "\x1bP0$r\x1b\\"},
		{"", "\x1bP+q436f;7878\x1b\\", "\x1bP1+r436f=323536\x1b\\\x1bP0+r7878\x1b\\"},
		{"", "\x1bP+qecho\x1b\\", "\x1bP0+r\x1b\\"},
		{"", "\x1b]10;?;?\a", "\x1b]10;rgb:e5e5/e5e5/e5e5\a\x1b]11;rgb:0000/0000/0000\a"},
		{"", "\x1b]4;1;?;196;?\x1b\\", "\x1b]4;1;rgb:cdcd/0000/0000\x1b\\\x1b]4;196;rgb:ffff/0000/0000\x1b\\"},
		{"\x1b]11;#fe0000\a", "\x1b]11;?\a", "\x1b]11;rgb:fefe/0000/0000\a"},
		{"\x1b]11;#fe0000\a\x1b]111\a", "\x1b]11;?\a", "\x1b]11;rgb:0000/0000/0000\a"},
		{"", "\x1b[?996n", "\x1b[?997;1n"},
		{"", "\x05\x1b[21t\x1b[?1;1S\x1b[?15n\x1b[x", ""},
		{"", "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\", ""},
		{"", "\x1b]99;i=1:p=?;\x1b\\\x1b]1337;Capabilities\a\x1b]7501;?\a\x1b]17;?\a", ""},
	} {
		replies, forwarded := exchange(test.setup + test.query)
		if replies != test.answer || forwarded != test.setup {
			t.Errorf("%q: answered %q and forwarded %q, want %q and %q", test.query, replies, forwarded, test.answer, test.setup)
		}
	}
}

func TestForwardPassesTheRest(t *testing.T) {
	for _, input := range []string{
		"text 日本\a\r\n\x1b[1;31m\x1b[?1049h\x1b7\x1b(0",
		"\x1b]52;c;?\a",
		"\x1b]52;c;" + strings.Repeat("A", 1<<20) + "\x1b\\",
		"\x1b]9;done;?\a\x1b]777;notify;a;b\a\x1b]99;;ready?\x1b\\\x1b]133;A\a",
		"\x1b]8;;https://example.org/?q\a\x1b]0;?\a",
		"\x1b[?8452h\x1bPq#0~\x1b\\\x1b_Ga=T;AAAA\x1b\\",
	} {
		if replies, forwarded := exchange(input); replies != "" || forwarded != input {
			t.Errorf("%.80q: answered %q and forwarded %.80q", input, replies, forwarded)
		}
	}
}

func TestForwardRewrites(t *testing.T) {
	for input, want := range map[string]string{
		"a\x1b[3":                    "a",
		"a\xe6\x97":                  "a",
		"a\x1b]0;tit":                "a",
		"\x1b[3\x18a":                "a",
		"\x1b[1\n;2H":                "\n\x1b[1;2H",
		"\x1b]0;lost\x1b[m":          "\x1b[m",
		"\xc2\x1b[c\x9b6n":           "\ufffd\ufffd6n",
		"\u009b6n":                   "6n",
		"\x1b[8;1;1t\x1b[?3;25l":     "\x1b[?25l",
		"\x1b]4;1;red;2;?\a":         "\x1b]4;1;red\a",
		"\x1b]2;a\a\x1b[22t\x1b[23t": "\x1b]2;a\a\x1b]2;a\x1b\\",
		"\x1b_Ga=T,i=1;AAAA\x1b\\":   "\x1b_Ga=T,i=1,q=2;AAAA\x1b\\",
		"\x1b]66;w=1; \x1b\\":        "",
		"\x1b]52;c;" + strings.Repeat("A", MaxString) + "\aok": "ok",
	} {
		if _, got := exchange(input); got != want {
			t.Errorf("%.80q: forwarded %.80q, want %q", input, got, want)
		}
	}
}

func TestOSCCallback(t *testing.T) {
	var seen []string
	term := New(9, 2, Options{OSC: func(code int, data []byte) bool {
		seen = append(seen, fmt.Sprint(code, " ", string(data)))
		return code == 7501
	}})
	forwarded := term.Forward([]byte("kept"), []byte("\x1b]7501;state=idle\a\x1b]0;t\a\x1b]9;4;0\x1b\\\x1b]7501;?\a"))
	requireLines(t, "commands", seen, []string{"7501 state=idle", "9 4;0", "7501 ?"})
	if want := "kept\x1b]0;t\a\x1b]9;4;0\x1b\\"; string(forwarded) != want {
		t.Errorf("forwarded %q, want %q", forwarded, want)
	}
}

func TestRepliesFollowTheRealTerminal(t *testing.T) {
	var replies []string
	term := New(9, 2, Options{Reply: func(answer []byte) { replies = append(replies, string(answer)) }})
	term.SetColors("rgb:11/22/33", "rgb:ffff/ffff/eeee")
	term.SetColors("", "\r")
	feed(term, "\x1b]10;?\a\x1b]11;?\a\x1b[?996n\x1b[?2048h")
	term.Resize(5, 3)
	requireLines(t, "replies", replies, []string{
		"\x1b]10;rgb:1111/2222/3333\a", "\x1b]11;rgb:ffff/ffff/eeee\a", "\x1b[?997;2n",
		"\x1b[48;2;9;40;90t", "\x1b[48;3;5;60;50t",
	})
}
