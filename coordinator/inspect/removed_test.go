package inspect

import (
	"strings"
	"testing"

	"muster/board"
)

func TestTestsInEachLanguage(t *testing.T) {
	t.Parallel()
	r := newRepository(t)
	// A test has NAME and BODY in it, and between bars what skips it.
	for file, form := range map[string]string{
		"a_test.go":        "func TestNAME(t *testing.T) {\n|\tt.Skip()\n|\tBODY\n}\n",
		"test_a.py":        "|@pytest.mark.xfail(\n    reason='x',\n)\n|def test_NAME():\n    BODY\n",
		"tests/b.py":       "    def test_NAME(self):\n|        self.skipTest('x')\n|        BODY\n",
		"a.test.ts":        "it|.skip|('NAME', () => {\n  BODY\n})\n",
		"__tests__/a.js":   "|x|it(\"NAME\", () => BODY)\n",
		"src/lib.rs":       "#[test]\n|#[ignore]\n|fn NAME() {\n    BODY\n}\n",
		"ATest.java":       "  |@Disabled |@Test\n  void NAME() {\n    BODY\n  }\n",
		"ATests.cs":        "[Fact|(Skip = \"x\")|]\npublic void NAME()\n{\n  BODY\n}\n",
		"spec/a_spec.rb":   "|x|it 'NAME' do\n  BODY\nend\n",
		"tests/ATest.php":  "function testNAME() {\n|  $this->markTestSkipped();\n|  BODY\n}\n",
		"a_test.cc":        "TEST(A, |DISABLED_|NAME) {\n  BODY\n}\n",
		"tests/shell.bats": "@test \"NAME\" {\n|  skip\n|  BODY\n}\n",
	} {
		parts := strings.Split(form, "|")
		write := func(name, body, skip string) string {
			return strings.NewReplacer("NAME", name, "BODY", body).Replace(parts[0] + skip + parts[2])
		}
		const sum, text = "equal(add(1, 2), 3)", "match(greet(you), hello)"
		one, two := write("One", sum, ""), write("Two", text, "")
		for what, each := range map[string]struct {
			work files
			want string
		}{
			"deleted":            {files{file: one}, "deletes tests: " + file},
			"file deleted":       {files{file: gone}, "deletes tests: " + file},
			"file put aside":     {files{file: gone, file + ".off": one + two}, "deletes tests: " + file},
			"replaced":           {files{file: one + write("Other", "nothing()", "")}, "deletes tests: " + file},
			"skipped":            {files{file: one + write("Two", text, parts[1])}, "skips tests: " + file},
			"added with a skip":  {files{file: one + write("New", sum, parts[1]) + two}, ""},
			"rewritten":          {files{file: one + write("Two", "other()", "")}, ""},
			"renamed":            {files{file: one + write("Second", text, "")}, ""},
			"moved":              {files{file: one, "sub/" + file: two}, ""},
			"saved another way":  {files{file: "\ufeff" + strings.ReplaceAll(two+"\n"+one, "\n", "\r\n")}, ""},
			"made into comments": {files{file: one + "/*\n" + two + "*/\n"}, "deletes tests: " + file},
		} {
			if got := said(t, r.change(files{file: one + two}, each.work), board.WarnTestsRemoved); got != each.want {
				t.Errorf("%s, %s: got %q, want %q", file, what, got, each.want)
			}
		}
	}
}

func TestWholeFilesAndGroups(t *testing.T) {
	t.Parallel()
	r := newRepository(t)
	const js, py, goTest = "describe('a', () => {\n  it('b', c)\n})\n", "def test_a():\n    b()\n", "func TestA(t *testing.T) {\n}\n"
	for _, each := range []struct {
		base, work files
		want       string
	}{
		{files{"a.spec.js": js}, files{"a.spec.js": strings.Replace(js, "describe", "describe.skip", 1)}, "skips tests: a.spec.js"},
		{files{"a.spec.js": js}, files{"b.spec.js": "it.only('d', e)\n"}, "skips tests: b.spec.js"},
		{files{"test_a.py": py}, files{"test_a.py": "pytestmark = pytest.mark.skip\n" + py}, "skips tests: test_a.py"},
		{files{"a_test.go": goTest}, files{"a_test.go": "//go:build never\n" + goTest}, "skips tests: a_test.go"},
		{nil, files{"a_test.go": "//go:build linux\n" + goTest}, ""},
		{files{"a_test.go": goTest}, files{"a_test.go": goTest + "func need(t *testing.T) {\n\tt.Skip()\n}\n"}, ""},
		{files{"a_test.go": goTest}, files{"a_test.go": strings.Replace(goTest, "}", "\tt.Run(\"new\", func(t *testing.T) {\n\t\tt.Skip()\n\t})\n}", 1)}, ""},
		{files{"tests/a.sh": "expect a b"}, files{"tests/a.sh": gone}, "deletes tests: tests/a.sh"},
		{files{"tests/a.sh": "expect a b"}, files{"tests/a.sh": gone, "tests/b.sh": "expect a b c"}, ""},
		{files{"tests/helpers.py": "def a(): pass"}, files{"tests/helpers.py": gone}, ""},
		{files{"vendor/a_test.go": goTest, "app.py": py}, files{"vendor/a_test.go": gone, "app.py": gone}, ""},
	} {
		if got := said(t, r.change(each.base, each.work), board.WarnTestsRemoved); got != each.want {
			t.Errorf("%q to %q: got %q, want %q", each.base, each.work, got, each.want)
		}
	}
}
