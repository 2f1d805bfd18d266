package github

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cgi" //nolint:gosec // it runs git's own server, for a test
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Request is one that gh or git has made.
type Request struct {
	// Git is set for git's, and clear for those to the API.
	Git bool
	// Path has the query string too.
	Path string
	// Query is the text of a GraphQL request.
	Query string
	At    time.Time
}

// Response is an answer in GitHub's place.
type Response struct {
	Status int
	Header http.Header
	Body   string
}

// BadCredentials is the answer to a login that has expired.
func BadCredentials() *Response {
	return &Response{Status: http.StatusUnauthorized, Body: `{"message":"Bad credentials","status":"401"}`}
}

// RateLimited is GraphQL's answer once the hour's points are spent.
func RateLimited(reset time.Time) *Response {
	return &Response{
		Status: http.StatusOK, Body: `{"errors":[{"type":"RATE_LIMITED","message":"API rate limit exceeded for user ID 1."}]}`,
		Header: http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {strconv.FormatInt(reset.Unix(), 10)}},
	}
}

// SlowDown is the answer of a secondary rate limit.
func SlowDown(seconds int) *Response {
	return &Response{
		Status: http.StatusForbidden, Body: `{"message":"You have exceeded a secondary rate limit."}`,
		Header: http.Header{"Retry-After": {strconv.Itoa(seconds)}},
	}
}

func notFound() *Response {
	return &Response{Status: http.StatusNotFound, Body: `{"message":"Not Found"}`}
}

func answer(value object) *Response {
	body, _ := json.Marshal(value) // plain data cannot fail
	return &Response{Status: http.StatusOK, Body: string(body)}
}

func (g *GitHub) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // its sender has been killed
	}
	var posted operation
	if r.URL.Path == "/graphql" {
		_ = json.Unmarshal(body, &posted) // what is unreadable fails as an empty query
	}
	request := Request{Git: r.Host == Host, Path: r.URL.RequestURI(), Query: posted.Query, At: time.Now()}
	var intercept func(Request) *Response
	g.locked(func() { g.requests, intercept = append(g.requests, request), g.intercept })
	var response *Response
	if intercept != nil {
		response = intercept(request)
	}
	switch {
	case response != nil:
	case request.Git:
		r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
		g.serveGit(w, r)
		return
	case !strings.HasSuffix(r.Header.Get("Authorization"), " "+token):
		response = BadCredentials()
	case r.URL.Path == "/graphql":
		g.locked(func() { response = g.graphQL(posted) })
	default:
		g.locked(func() { response = g.rest(r.URL.Path) })
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	maps.Copy(w.Header(), response.Header)
	w.WriteHeader(response.Status)
	fmt.Fprint(w, response.Body)
}

func (g *GitHub) serveGit(w http.ResponseWriter, r *http.Request) {
	var mayPush bool
	g.locked(func() { mayPush = g.canPush(Me) || strings.HasPrefix(r.URL.Path, "/"+Fork) })
	git, _ := exec.LookPath("git") // Serve has run it
	backend := cgi.Handler{
		Path: git, Args: []string{"-c", "http.receivepack=" + strconv.FormatBool(mayPush), "http-backend"}, Stderr: io.Discard,
		Env: []string{"GIT_PROJECT_ROOT=" + filepath.Join(g.rig.Root, "github"), "GIT_HTTP_EXPORT_ALL=1", "GIT_CONFIG_NOSYSTEM=1"},
	}
	backend.ServeHTTP(w, r)
}

func (g *GitHub) rest(path string) *Response {
	parts := strings.Split(strings.TrimPrefix(path, "/repos/"+Upstream+"/"), "/")
	switch {
	case path == "/user":
		return answer(object{"login": Me})
	case len(parts) == 3 && parts[0] == "collaborators" && parts[2] == "permission":
		if !g.canPush(Me) {
			return &Response{Status: http.StatusForbidden, Body: `{"message":"Must have push access to view collaborator permission."}`}
		}
		if g.canPush(parts[1]) {
			return answer(object{"permission": "write"})
		}
		return answer(object{"permission": "read"})
	case len(parts) == 4 && parts[1] == "jobs" && parts[3] == "logs":
		if id, _ := strconv.Atoi(parts[2]); id >= 1 && id <= len(g.jobs) && g.jobs[id-1].Log != "" {
			return &Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/plain"}}, Body: g.jobs[id-1].Log}
		}
	}
	return notFound()
}
