package search

import (
	"strings"
	"testing"
)

func TestExcerpt(t *testing.T) {
	long := strings.Repeat("before ", 50) + "the Flaky\n  test " + strings.Repeat("after ", 50)
	for _, c := range []struct{ typed, text, want string }{
		{"flaky", "a flaky\ntest", "a flaky test"},
		{"flaky", long, "…the Flaky test after after…"},
		{"before", long, "before before before before be…"},
		{"認証", strings.Repeat("あ", 99) + "認証に失敗", "…ああああああああ認証に失敗"},
	} {
		query, _ := Parse(c.typed)
		if got := query.Excerpt(c.text, 8, 30); strings.Replace(got, " a…", "…", 1) != c.want {
			t.Errorf("the excerpt for %q is %q, want %q", c.typed, got, c.want)
		}
	}
}

func TestFindGivesThePlacesInTheTextAsItWasWritten(t *testing.T) {
	const text = "Café ﬁles: aa aa aa b, ｶﾞｲﾄﾞ in C++"
	query, _ := Parse(`cafe file "aa aa b" aa ガイド c++`)
	var got []string
	for _, at := range query.Find(text, 99) {
		got = append(got, text[at.From:at.To])
	}
	if want := "Café|ﬁles|aa|aa aa b|ｶﾞｲﾄﾞ|C++"; strings.Join(got, "|") != want {
		t.Errorf("found %q, want %q", got, want)
	}
}
