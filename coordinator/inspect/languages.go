package inspect

import "path"

// language is how tests are written in some files.
type language struct {
	extensions string
	// anywhere is set if tests may be in files that are not named as tests are.
	anywhere bool
	// test matches the beginning of a test. The groups that match are its name.
	test pattern
	// skip matches what skips one test. An annotation is for the test that follows.
	skip pattern
	// skipMany matches what skips a group of tests.
	skipMany pattern
}

const quoted = `(?:"([^"\n]*)"|'([^'\n]*)'|` + "`([^`\n]*)`)"

var languages = []language{{
	extensions: ".go",
	test:       lazily(`(?m)^func (?:\([^)]*\) )?((?:Test|Fuzz|Example)\w*)\(|^[ \t]+t\.Run\("([^"\n]*)",`),
	skip:       lazily(`\.Skip(?:f|Now)?\(`),
	skipMany:   lazily(`//go:build `),
}, {
	extensions: ".py",
	test:       lazily(`(?m)^[ \t]*(?:async )?def (test\w*)\(`),
	skip:       lazily(`@(?:\w+\.)*(?:skip|xfail|expectedFailure)|pytest\.(?:skip|xfail|importorskip)\(|\.skipTest\(|raise (?:\w+\.)?SkipTest`),
	skipMany:   lazily(`(?m)^pytestmark\b.*(?:skip|xfail)|^pytest\.skip\(|^__test__ = False`),
}, {
	extensions: ".js .jsx .mjs .cjs .ts .tsx .mts .cts",
	test:       lazily(`(?m)^[ \t]*(?:await )?(?:[xf]?it|x?test|t\.test|Deno\.test)(?:\.(?:skip|only|todo|fixme|fails?|failing|concurrent|serial|(?:each|skipIf|runIf)\(.*?\)))*\(\s*` + quoted),
	skip:       lazily(`\b(?:it|test|t|this|ctx)(?:\.concurrent)?\.(?:skip|skipIf|todo|fixme|fails?|failing)[.(]|\bx(?:it|test)\(|["'],\s*\{\s*(?:skip|todo): *(?:true|["'])`),
	skipMany:   lazily(`(?m)^[ \t]*(?:(?:test\.)?(?:describe|suite|context)\.skip|x(?:describe|context)\(|` + focus + `)`),
}, {
	extensions: ".rs",
	anywhere:   true,
	test:       lazily(`#\[(?:\w+::)*(?:rs)?test\b[^{]*?fn (\w+)`),
	skip:       lazily(`#\[(?:cfg_attr\(.*)?ignore\b`),
}, {
	extensions: ".java .kt .scala .groovy",
	test:       lazily(`@(?:Parameterized|Repeated)?Test\b(?s:.*?)(?:void|fun|def) (\w+|` + "`[^`\n]*`)"),
	skip:       lazily(`@(?:Disabled|Ignore)|assumeTrue\(false`),
}, {
	extensions: ".cs",
	test:       lazily(`\[(?:Fact|Theory|Test|TestMethod)\b(?s:.*?)(?:void|Task) (\w+)`),
	skip:       lazily(`\[Ignore\b|\bSkip *= *"|Assert\.Ignore\(`),
}, {
	extensions: ".rb .exs",
	test:       lazily(`(?m)^[ \t]*(?:def (test_\w+)|[xf]?(?:it|test|specify|scenario)[ (]` + quoted + `)`),
	skip:       lazily(`(?m)\bx(?:it|specify|scenario)[ (]|^[ \t]*(?:skip|pending)(?:$|[ (]["'])|@tag :skip|, (?::skip|skip: true)`),
	skipMany:   lazily(`\bx(?:describe|context)[ (]|@moduletag :skip`),
}, {
	extensions: ".php .swift",
	test:       lazily(`func(?:tion)? (test\w+)\(`),
	skip:       lazily(`markTest(?:Skipped|Incomplete)\(|XCTSkip`),
}, {
	extensions: ".c .cc .cpp .cxx",
	test:       lazily(`(?m)^TEST(?:_[FP])?\((\w+), *(?:DISABLED_)?(\w+)|^TEST_CASE\("([^"\n]*)"|^(?:static )?(?:void|int) (test_\w+)\(.*[^;]$`),
	skip:       lazily(`\bDISABLED_|GTEST_SKIP\(`),
}, {
	extensions: ".sh .bash .bats",
	test:       lazily(`(?m)^@test ` + quoted + `|^(?:function )?(test\w+) *\(\)`),
	skip:       lazily(`(?m)^[ \t]*skip(?:$| )`),
}, {
	extensions: ".t .txtar .feature .lua .dart", // each file counts as one test
}}

// focus runs some tests and skips all others.
const focus = `(?:it|test|describe|suite|context)\.only[.(]|f(?:it|describe)\(["']`

var (
	focused = lazily(`(?m)^[ \t]*(?:` + focus + `)`)
	// testName matches the name of a file of tests, and testDir a path among such files.
	testName = lazily(`^(?:test|spec)[-_]|^tests?\.(?:py|[cm]?[jt]s)$|[-_.](?:tests?|spec|cy)\.\w+$|(?:Tests?|Spec|[a-z]IT)\.\w+$|\.(?:bats|t|feature|txtar)$`)
	testDir  = lazily(`(?i)(?:^|/)(?:tests?|specs?|__tests__|e2e|t)/`)
	// notOurs matches other people's code, and data for tests.
	notOurs = lazily(`(?:^|/)(?:node_modules|vendor|third_party|fixtures|__fixtures__)/|(?:^|/)testdata/.*\.go$`)
)

func isTestFile(name string) bool {
	return testName().MatchString(path.Base(name)) || testDir().MatchString(name)
}

// languageOf returns nil for a file that holds no tests.
func languageOf(name string) *language {
	for i, l := range languages {
		if !among(path.Ext(name), l.extensions) {
			continue
		}
		// Go runs no test of another file, wherever it lies.
		if path.Ext(name) == ".go" && !matches("*_test.go", path.Base(name)) {
			return nil
		}
		if (l.anywhere || isTestFile(name)) && !notOurs().MatchString(name) {
			return &languages[i]
		}
	}
	return nil
}
