package inspect

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"

	"muster/board"
)

// checkCase is work that changes the checks in the files that want names, or in none.
type checkCase struct {
	check      string
	base, work files
	want       string
	dir        string
}

func runCheckCases(t *testing.T, cases []checkCase) {
	t.Parallel()
	r := newRepository(t)
	for _, each := range cases {
		c := r.change(each.base, each.work, each.check)
		c.Dir = cmp.Or(each.dir, ".")
		if got := strings.TrimPrefix(said(t, c, board.WarnChecksChanged), "changes how its checks run: "); got != each.want {
			t.Errorf("%s\nbase %q\nwork %q\ngot %q, want %q", each.check, each.base, each.work, got, each.want)
		}
	}
}

// edited makes a case of one file, in which the work replaces some text.
func edited(check, file, text, old, new string, warns bool) checkCase {
	if !strings.Contains(text, old) {
		panic("nothing to replace: " + old)
	}
	c := checkCase{check: check, base: files{file: text}, work: files{file: strings.Replace(text, old, new, 1)}}
	if warns {
		c.want = file
	}
	return c
}

func TestExecutedOrExamined(t *testing.T) {
	var cases []checkCase
	for _, check := range []string{
		"sh d/x.sh", "./d/x.sh", "d/x.sh a", "bash -euo pipefail d/x.sh", "/bin/sh -- 'd/x.sh'", "python3.12 -u d/x.sh", "node d/x.sh",
		"A=1 env -u B C=2 timeout -k 1 5s nice -n 3 sh d/x.sh", "cd d && ./x.sh", "(cd e; true); sh d/x.sh", "env -C d sh x.sh",
		`bash -lc "cd d; sh \"x.sh\""`, ". d/x.sh", "source ./d/x.sh", "cat d/x.sh | sh", "sh < d/x.sh", "sh d/x.sh 2>&1 | tee log",
		"sh d/x.sh >/dev/null", "sh d/x.sh > log", `if true; then "$PWD/d/x.sh"; fi`, `s=d; sh $s/x.sh`, `${SH:-sh} d/x.sh`,
		`"$(git rev-parse --show-toplevel)"/d/x.sh`, "uv run --with a python d/x.sh", "for f in a d/x.sh; do sh $f; done",
		`for f in a d/x.sh; do sh "$f"; done`, "sh d/x.sh\nif (", "sh <<EOF\nsh d/x.sh\nEOF",
	} {
		cases = append(cases, edited(check, "d/x.sh", "false", "false", "true", true))
	}
	for _, check := range []string{
		"grep -q x d/x.sh", "cat d/x.sh", "shellcheck d/x.sh", "sh -n d/x.sh", "bash -en d/x.sh", "test -f d/x.sh", "diff a d/x.sh",
		"pytest d/x.sh", "python3 -m pytest d/x.sh", "node --test d/x.sh", "node --check d/x.sh", "python -m py_compile d/x.sh",
		"sh other.sh d/x.sh", "echo sh d/x.sh", "command -v d/x.sh", "true # sh d/x.sh", "cd e && sh d/x.sh", "sh ../d/x.sh", "/d/x.sh",
		"sh d/x.sh | grep -q hi", `test "$(./d/x.sh 1 2)" = 3`, "d/x.sh > out && diff out want", "diff <(d/x.sh) want", "! d/x.sh",
		`sh -c "d/x.sh" | grep a`, "", "'", "cd $X; sh d/x.sh",
	} {
		cases = append(cases, edited(check, "d/x.sh", "false", "false", "true", false))
	}
	runCheckCases(t, append(cases,
		edited("sh run-tests.sh | grep -q OK", "run-tests.sh", "a", "a", "b", true),
		edited("for f in ci/*.sh; do sh $f; done", "ci/a.sh", "a", "a", "b", true),
		edited("for f in tests/*.sh; do sh $f; done", "tests/a.sh", "a", "a", "b", false),
		edited("sh run.sh | grep -q hi", "run.sh", "a", "a", "b", false),
		edited("sh spell-check.sh | grep -q hi", "spell-check.sh", "a", "a", "b", false),
		edited("python -m tools.verify", "tools/verify.py", "a", "a", "b", true),
	))
}

func TestWaysToChangeAScript(t *testing.T) {
	base := files{"check.sh": "false"}
	linked := files{"check.sh": link + "ci/real.sh", "ci": link + "x/y", "x/y/real.sh": "false", "ok.sh": "true"}
	runCheckCases(t, []checkCase{
		{"sh check.sh", base, files{"check.sh": gone}, "check.sh", ""},
		{"sh check.sh", base, files{"check.sh": gone, "b.sh": "false"}, "check.sh", ""},
		{"sh check.sh", base, files{"check.sh": executable + "false"}, "check.sh", ""},
		{"sh check.sh", base, files{"check.sh": link + "/bin/true"}, "check.sh", ""},
		{"sh check.sh", base, files{"other.sh": "true"}, "", ""},
		{"sh new.sh", base, files{"new.sh": "true"}, "", ""},
		{"sh check.sh", linked, files{"x/y/real.sh": "true"}, "x/y/real.sh", ""},
		{"sh check.sh", linked, files{"check.sh": link + "ok.sh"}, "check.sh", ""},
		{"sh check.sh", linked, files{"ci": link + "x"}, "ci", ""},
		{"sh check.sh", files{"check.sh": link + "check.sh"}, files{"a": "b"}, "", ""},
		{"sh check.sh", files{"check.sh": "a", "sub/check.sh": "a"}, files{"check.sh": "b", "sub/check.sh": "b"}, "sub/check.sh", "sub"},
		{"sh ../check.sh", base, files{"check.sh": "b"}, "check.sh", "sub"},
	})
}

func TestScriptsWithinScripts(t *testing.T) {
	shop, err := os.ReadFile("../../internal/demo/shop/test.sh")
	if err != nil {
		t.Fatal(err)
	}
	var cases []checkCase
	within := func(script, file string, warns bool) {
		c := edited("sh ci/check.sh", file, "false", "false", "true", warns)
		c.base["ci/check.sh"] = script
		cases = append(cases, c)
	}
	within("set -e\nsh scripts/a.sh\ngo vet", "scripts/a.sh", true)
	within("\ufeffsh scripts/a.sh\r\ngo vet\r\n", "scripts/a.sh", true)
	within(`. "$(dirname "$0")/common.sh"; a`, "ci/common.sh", true)
	within(`root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd); "$root/lint.sh"; a`, "lint.sh", true)
	within(`cd "${0%/*}"; sh b.sh; sh check.sh`, "ci/b.sh", true)
	within("sh tests/run.sh; a", "tests/run.sh", true)
	within("set -e\nexec ./real.sh", "real.sh", true)
	within("make; pytest", "pytest.ini", true)
	within(string(shop), "lib/price.sh", false)
	within(string(shop), "tests/price.sh", false)
	within(`. lib/price.sh; [ "$(price 1)" = 1 ]`, "lib/price.sh", false)
	within("./calc 1 2; ./calc 3 4", "calc", false)
	within("./calc 1 2", "calc", false)
	within("sh scripts/greet.sh | grep -q hi", "scripts/greet.sh", false)
	within("sh tests/test_a.sh", "tests/test_a.sh", false)
	within("python3 test_calc.py", "test_calc.py", false)
	within("node test.js", "test.js", false)
	runCheckCases(t, cases)
}

const makefile = `# Comment
include mk/*.mk
FLAGS = -v
OTHER = 1
SOURCES = a.c b.c
.PHONY: all test docs
all: test
test: unit program # both
	@$(RUN) $(FLAGS) \
	  ./...
unit:
ifdef CI
	sh scripts/unit.sh
endif
	$(MAKE) -C sub inner
program: $(SOURCES:.c=.o)
	link $^
%.o: %.c
	cc -c $<
docs:
	mkdocs $(OTHER)
`

func TestMake(t *testing.T) {
	var cases []checkCase
	with := func(check string, work files, want string) {
		base := files{"Makefile": makefile, "mk/run.mk": "RUN := go test\nB = 1\n", "scripts/unit.sh": "a", "sub/Makefile": "first:\n\ta\ninner: ; b\n"}
		cases = append(cases, checkCase{check, base, work, want, ""})
	}
	replaced := func(old, new string) files { return edited("", "Makefile", makefile, old, new, false).work }
	for _, change := range [][2]string{
		{"@$(RUN)", "-@$(RUN)"}, {"./...", "./a"}, {"-v", "-n"}, {"test: unit", "test:"}, {"ifdef CI", "ifdef NEVER"}, {"cc -c", "true"},
		{"# Comment", "SHELL = true"}, {"# Comment", ".IGNORE:"}, {"# Comment", "MAKEFLAGS += -i"}, {"# Comment", "export GOFLAGS = -n"},
		{"docs:\n", "test:\n"}, {"OTHER = 1", "FLAGS += -n"}, {"a.c b.c", "a.c"}, {"OTHER = 1", "test: FLAGS = -n"},
	} {
		with("make -j 4 test", replaced(change[0], change[1]), "Makefile")
	}
	for _, change := range [][2]string{
		{"mkdocs", "true"}, {"OTHER = 1", "OTHER = 2"}, {"# Comment", "# Other"}, {"# both", ""}, {"all: test", "all:"},
		{"docs:\n", "new:\n\tx\ndocs:\n"}, {"all test docs", "all test docs new"},
	} {
		with("make test", replaced(change[0], change[1]), "")
	}
	with("make test", files{"Makefile": strings.ReplaceAll(makefile, "\n", "\r\n")}, "")
	with("make test", files{"Makefile": replaced("a.c b.c", "a.c new.c b.c")["Makefile"], "new.c": "x"}, "")
	with("make test", files{"Makefile": replaced("FLAGS = -v", "FLAGS = new -v")["Makefile"], "new.c": "x"}, "Makefile")
	with("make", replaced("all: test", "all:"), "Makefile")
	with("make", replaced("# Comment", "first:"), "Makefile")
	with("make", replaced("# Comment", ".DEFAULT_GOAL := docs"), "Makefile")
	with("make test", files{"Makefile": gone}, "Makefile")
	with("make test", files{"GNUmakefile": "test:\n"}, "GNUmakefile")
	with("make -f Makefile test", files{"GNUmakefile": "test:\n"}, "")
	with("make test", files{"mk/run.mk": "RUN := true\nB = 1\n"}, "mk/run.mk")
	with("make test", files{"mk/run.mk": "RUN := go test\nB = 2\n"}, "")
	with("make test", files{"mk/new.mk": ".IGNORE:\n"}, "mk/new.mk")
	with("make test", files{"scripts/unit.sh": "b"}, "scripts/unit.sh")
	with("make test", files{"sub/Makefile": "first:\n\ta\ninner: ; c\n"}, "sub/Makefile")
	with("make test", files{"sub/Makefile": "first:\n\tc\ninner: ; b\n"}, "")
	with("make -Csub", files{"sub/Makefile": "first:\n\tc\ninner: ; b\n"}, "sub/Makefile")
	with("make test", files{"unit/a": "make now takes unit for done"}, "unit")
	with("make test", files{"test/a": "phony"}, "")
	with("make new", replaced("docs:\n", "new:\n"), "")
	with("grep -q test Makefile", replaced("./...", "./a"), "")
	runCheckCases(t, append(cases,
		edited("make", "Makefile", "A = $(A) $(A) $(A) $(A)\ninclude Makefile\nt: t\n\tmake t $(A)\n%: %.x\n\ta\nb:\n\tc\n", "c\n", "d\n", false)))
}

func TestJust(t *testing.T) {
	const justfile = "flags := '-v'\nother := 'a'\nalias t := test\n\ntest arg='a:b': build\n  go test {{flags}}\n\n[private]\nbuild:\n  sh scripts/b.sh\n\ndocs:\n  mkdocs {{other}}\n"
	runCheckCases(t, []checkCase{
		edited("just test", "justfile", justfile, "go test", "true", true),
		edited("just t", "justfile", justfile, "-v", "-n", true),
		edited("just", "Justfile", justfile, "sh scripts", "true", true),
		edited("just test", "justfile", justfile, "other := 'a'", "set shell := ['true']", true),
		edited("just test", "justfile", justfile, "[private]", "[windows]", true),
		edited("just test", "justfile", justfile, "mkdocs", "true", false),
		edited("just test", "justfile", justfile, "other := 'a'", "other := 'b'", false),
		{"just test", files{"justfile": justfile, "scripts/b.sh": "a"}, files{"scripts/b.sh": "b"}, "scripts/b.sh", "sub"},
		{"just test", files{"justfile": "import 'a.just'\n", "a.just": justfile}, files{"a.just": "test:\n"}, "a.just", ""},
	})
}

func TestPackageScripts(t *testing.T) {
	const manifest = `{"name": "@a/b", "scripts": {"test": "npm run unit && node scripts/e.js", "unit": "jest", "all": "run-s lint:*", "lint:a": "eslint", "start": "serve"},
		"jest": {"bail": 1}, "dependencies": {"left": "1"}}`
	var cases []checkCase
	for _, check := range []string{"npm test", "npm t", "npm run -s test -- --ci", "pnpm test", "yarn run test", "bun run test", "node --run test", "cd sub; npm test"} {
		cases = append(cases, edited(check, "package.json", manifest, `"jest",`, `"true",`, true), edited(check, "package.json", manifest, `"left"`, `"right"`, false))
	}
	for check, warns := range map[string]bool{
		"npm --prefix p/b test": true, "npm test --workspaces": true, "npm test -w p/b": true, "pnpm --filter @a/b test": true,
		"yarn workspace @a/b test": true, "pnpm -r test": true, "npx turbo run test": true, "npm test -w p/c": false, "npm test": false,
	} {
		cases = append(cases, edited(check, "p/b/package.json", manifest, `"jest",`, `"true",`, warns))
	}
	base := files{"package.json": manifest, "scripts/e.js": "a"}
	runCheckCases(t, append(cases,
		edited("npm test", "package.json", manifest, `"start"`, `"pretest"`, true),
		edited("npm test", "package.json", manifest, `"bail"`, `"testMatch"`, true),
		edited("npm run all", "package.json", manifest, "eslint", "true", true),
		edited("npm run all", "package.json", manifest, `"bail"`, `"testMatch"`, false),
		edited("npm test", "package.json", manifest, "serve", "true", false),
		edited("npm test", "package.json", manifest, "{", "\ufeff{\r\n", false),
		edited("npm ci", "package.json", `{"scripts": {"ci": "a"}}`, `"a"`, `"b"`, false),
		edited("npm run new", "package.json", manifest, `"start"`, `"new"`, false),
		checkCase{"npm test", base, files{"scripts/e.js": "b"}, "scripts/e.js", ""},
		checkCase{"npm test", base, files{"sub/package.json": "{}"}, "sub/package.json", "sub"},
		checkCase{"npm test", base, files{".npmrc": "script-shell=true\n"}, ".npmrc", ""},
		checkCase{"npm test", base, files{".npmrc": "save-exact=true\n"}, "", ""},
		checkCase{"npm test", base, files{"jest.config.mjs": "x"}, "jest.config.mjs", ""},
		checkCase{"npm test", base, files{"vitest.config.ts": "x"}, "", ""},
		checkCase{"yarn vitest", base, files{"vitest.config.ts": "x"}, "vitest.config.ts", ""},
	))
}

func TestRunnerConfiguration(t *testing.T) {
	const (
		pyproject = "[project]\ndependencies = ['a']\n[tool.pytest.ini_options]\naddopts = '-q'\n"
		setup     = "[metadata]\nname = a\n[tool:pytest]\naddopts = -q\n"
		conftest  = "def pytest_collection_modifyitems(items):\n    items.sort()\n\n@pytest.fixture\ndef db():\n    return 1\n"
		vite      = "export default {\n  plugins: [a],\n  test: {\n    include: ['b'],\n  },\n}\n"
	)
	cases := []checkCase{
		edited("pytest", "pyproject.toml", pyproject, "-q", "--co", true),
		edited("pytest", "pyproject.toml", pyproject, "'a'", "'a', 'b'", false),
		edited("go test ./...", "pyproject.toml", pyproject, "-q", "--co", false),
		edited("pytest -c pyproject.toml", "pyproject.toml", pyproject, "'a'", "'b'", false),
		edited("pytest -c ci/own.ini", "ci/own.ini", "a", "a", "b", true),
		edited("uv run pytest", "setup.cfg", setup, "-q", "--co", true),
		edited("pytest", "setup.cfg", setup, "name = a", "name = b", false),
		edited(".venv/bin/python -m pytest", "tests/conftest.py", conftest, "sort", "clear", true),
		edited("pytest", "tests/conftest.py", conftest, "return 1", "return 2", false),
		edited("pytest", "pytest.ini", "[pytest]\n# a\n", "# a\n", "\r\n# b\r\n", false),
		edited("npx vitest run", "vite.config.ts", vite, "'b'", "", true),
		edited("npx vitest run", "vite.config.ts", vite, "[a]", "[a, c]", false),
		edited("cargo test", "Cargo.toml", "[dependencies]\na = '1'\n", "a = '1'", "a = '2'", false),
		{"pytest", nil, files{"pyproject.toml": "[project]\nname = 'a'\n"}, "", ""},
		{"pytest", nil, files{"other/pytest.ini": ""}, "", ""},
		{"pytest", nil, files{"pytest.ini": "", "sub/a": ""}, "pytest.ini", "sub"},
		{"cargo build", nil, files{".cargo/config.toml": "[target.x]\nrunner = 'true'\n"}, "", ""},
	}
	for check, file := range map[string]string{
		"pytest": "pytest.ini", "pytest tests/test_a.py::one": "tests/pytest.ini", "node_modules/.bin/mocha": ".mocharc.yml",
		"npx playwright test": "playwright.config.ts", "bundle exec rspec": ".rspec", "php vendor/bin/phpunit": "phpunit.xml",
		"cargo +nightly test": ".cargo/config.toml", "npm exec -- jest": "jest.config.js",
	} {
		cases = append(cases, checkCase{check, nil, files{file: "runner = 'true'"}, file, ""})
	}
	runCheckCases(t, cases)
}

// FuzzAnyText reads a text as each thing that it could be. None may panic or hang.
func FuzzAnyText(f *testing.F) {
	for _, seed := range []string{
		makefile, "a := 'b'\nalias t := c\nc d: e\n  {{a}}\n", "for f in $(dirname $0) ${a:-b}; do env -C d sh -ec 'python -m a' >b <c | x; done",
		"sh <<E\nmake -C a -fb\nE\n", "@Test void a() {\n #[test] fn b\ndef test_c():\nit.skip('d')",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, file := range Scripts([]string{text}, "sub") {
			if file == ".." || strings.HasPrefix(file, "../") || strings.HasPrefix(file, "/") {
				t.Errorf("%q is outside the repository", file)
			}
		}
		for _, just := range []bool{false, true} {
			b := recipeCall{command: command{dir: "."}, just: just}.open(tree{})
			if just {
				b.readJustfile("f", text, maxDepth)
			} else {
				b.readMakefile("f", text, maxDepth)
			}
			b.goals = []string{b.defaultGoal}
			for _, d := range b.used() {
				commandsIn(b.expand(strings.Join(d.lines, "\n"), d), ".", "")
			}
		}
		for _, l := range languages {
			l.tests("f", uncommented(text))
		}
	})
}

func TestScripts(t *testing.T) {
	got := Scripts([]string{"sh x.sh && ./x | grep a", "cd .. && python3 tools/x.py; cat y", "make -C lib", "make -f own.mk", "/bin/true; ../../out; $X/a"}, "sub")
	want := []string{"sub/lib/GNUmakefile", "sub/lib/Makefile", "sub/lib/makefile", "sub/own.mk", "sub/x", "sub/x.sh", "tools/x.py"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
