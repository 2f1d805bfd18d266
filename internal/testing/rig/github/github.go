// Package github is a scripted GitHub on loopback, for the real gh and git. Its
// repositories are real bare ones, and it refuses, and fails the test for, any
// GraphQL query that GitHub's published schema does not allow.
//
// Call [Main] from TestMain and [Serve] in a test. Then play the colleagues
// (people.go), CI ([GitHub.SetCI]) and the service's faults ([GitHub.Intercept]).
package github

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"

	"muster/internal/home"
	"muster/internal/testing/rig"
)

const (
	// envInstalled names a directory with gh and schema.graphql, as .ci/run makes it.
	envInstalled = "MUSTER_TEST_GITHUB"

	// Host is the one name that gh speaks plain HTTP to. The server is its proxy.
	Host = "github.localhost"
	// Upstream is the team's repository, and Fork the person's copy of it.
	Upstream = "acme/shop"
	Fork     = Me + "/shop"

	// Me is who gh is logged in as.
	Me = "me"
	// Colleague has write access, Reader is a member who has not, and Stranger is nobody.
	Colleague = "colleague"
	Reader    = "reader"
	Stranger  = "stranger"
	// Bot is an app, which has no access of its own.
	Bot = "reviewbot"

	token = "a-dummy-token"
)

var isolation error

// Main runs a package's tests in a network namespace that has only loopback.
func Main(m *testing.M) {
	if os.Getenv(envInstalled) != "" {
		isolation = rig.IsolateNetwork()
	}
	rig.Main(m)
}

var loadSchema = sync.OnceValues(func() (*ast.Schema, error) {
	text, err := os.ReadFile(filepath.Join(os.Getenv(envInstalled), "schema.graphql"))
	if err != nil {
		return nil, err
	}
	document, err := parser.ParseSchemas(validator.Prelude, &ast.Source{Name: "schema.graphql", Input: string(text)})
	if err != nil {
		return nil, err
	}
	// GitHub deprecates fields that their interfaces do not, which the latest rules for schemas forbid.
	for _, definition := range document.Definitions {
		for _, field := range definition.Fields {
			field.Directives = nil
		}
	}
	return validator.ValidateSchemaDocument(document)
})

// GitHub is one test's service.
type GitHub struct {
	rig    *rig.Rig
	schema *ast.Schema

	mu        sync.Mutex
	forked    bool
	queues    bool
	pageSize  int
	methods   []Method
	ci        func(commit string) []Check
	intercept func(Request) *Response
	requests  []Request
	issues    []*Issue
	pulls     []*Pull
	jobs      []job
	comments  int
}

// Serve publishes the rig's repository as [Upstream], makes that its origin, and
// gives the rig's commands a gh that is logged in there. It skips the test if gh
// and the schema are not installed.
func Serve(r *rig.Rig) *GitHub {
	r.T.Helper()
	if os.Getenv(envInstalled) == "" {
		r.T.Skipf("not testing with the real gh: %s does not name the directory that .ci/run installs it in", envInstalled)
	}
	schema, err := loadSchema()
	r.Check(errors.Join(isolation, err))
	g := &GitHub{rig: r, schema: schema, pageSize: maxPage, methods: []Method{MergeCommit, Squash, Rebase}}
	server := httptest.NewServer(http.HandlerFunc(g.serve))
	r.T.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	r.Setenv("PATH", os.Getenv(envInstalled)+":"+home.Getenv(r.Env, "PATH"))
	r.Env = append(r.Env, "http_proxy="+server.URL, "GH_HOST="+Host, "GH_TOKEN="+token, "GH_TELEMETRY=false")
	r.Git("clone", "--quiet", "--bare", "--template=", r.Dir, g.Bare(Upstream))
	r.Git("remote", "add", "origin", CloneURL(Upstream))
	r.Git("fetch", "--quiet", "origin")
	r.Git("remote", "set-head", "origin", "main")
	r.Git("branch", "--quiet", "--set-upstream-to=origin/main", "main")
	return g
}

// MakeFork leaves the remotes as gh repo fork does: origin is [Fork], and upstream
// is [Upstream], to which the person can no longer push.
func (g *GitHub) MakeFork() {
	g.rig.T.Helper()
	g.rig.Git("clone", "--quiet", "--bare", "--template=", g.Bare(Upstream), g.Bare(Fork))
	g.locked(func() { g.forked = true })
	g.rig.Git("remote", "rename", "origin", "upstream")
	g.rig.Git("remote", "add", "--fetch", "origin", CloneURL(Fork))
	g.rig.Git("config", "remote.pushDefault", "origin")
}

// Bare returns the directory of [Upstream] or [Fork].
func (g *GitHub) Bare(repo string) string { return filepath.Join(g.rig.Root, "github", repo+".git") }

// CloneURL returns the address of [Upstream] or [Fork].
func CloneURL(repo string) string { return "http://" + Host + "/" + repo + ".git" }

func webURL(kind string, number int) string {
	return fmt.Sprintf("http://%s/%s/%s/%d", Host, Upstream, kind, number)
}

// SetPageSize makes every list come in pages of at most n entries.
func (g *GitHub) SetPageSize(n int) { g.locked(func() { g.pageSize = n }) }

// Allow sets the ways in which pull requests may be merged.
func (g *GitHub) Allow(methods ...Method) { g.locked(func() { g.methods = methods }) }

// RequireQueue gives the repository a merge queue. A request stays there until it is merged or edited out.
func (g *GitHub) RequireQueue() { g.locked(func() { g.queues = true }) }

// SetCI says what checks a commit has, each time that somebody asks. The
// function may call [GitHub.Show], and no other method.
func (g *GitHub) SetCI(ci func(commit string) []Check) { g.locked(func() { g.ci = ci }) }

// Intercept shows each request to a function first, which may wait, or answer in
// GitHub's place. If it returns nil, the request is served.
func (g *GitHub) Intercept(f func(Request) *Response) { g.locked(func() { g.intercept = f }) }

// Requests returns all that have arrived, oldest first.
func (g *GitHub) Requests() (all []Request) {
	g.locked(func() { all = slices.Clone(g.requests) })
	return all
}

func (g *GitHub) locked(f func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	f()
}

func (g *GitHub) canPush(login string) bool { return login == Colleague || login == Me && !g.forked }
