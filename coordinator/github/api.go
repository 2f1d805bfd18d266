package github

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"muster/board"
)

// A rate limit that names no end is waited out for the first, and none for longer than the second.
const (
	usualRateLimit   = time.Minute
	longestRateLimit = time.Hour
)

// Trouble is an error that is about the login or a rate limit, and not about what was asked.
type Trouble struct{ board.PullTrouble }

func (t Trouble) Error() string { return t.String() }

// TroubleOf says what kind of error it is.
func TroubleOf(err error) board.PullTrouble {
	if t, ok := errors.AsType[Trouble](err); ok {
		return t.PullTrouble
	}
	return board.PullTrouble{Kind: board.TroubleOther, Message: err.Error()}
}

// Repo is a repository on GitHub.
type Repo struct{ Host, Owner, Name string }

// Locate reads the address of a pull request.
func Locate(address string) (repo Repo, number int, err error) {
	u, err := url.Parse(address)
	if err != nil {
		return repo, 0, err
	}
	parts := strings.Split(strings.Trim(u.Path, "/"), "/")
	if len(parts) == 4 && parts[2] == "pull" {
		if number, err = strconv.Atoi(parts[3]); err == nil {
			return Repo{u.Host, parts[0], parts[1]}, number, nil
		}
	}
	return repo, 0, fmt.Errorf("%s is not the address of a pull request on GitHub", address)
}

func (r Repo) path(rest string) string { return "repos/" + r.Owner + "/" + r.Name + "/" + rest }

// Limits remembers until when each host wants no request. The zero value is ready, and safe for concurrent use.
type Limits struct{ ends sync.Map }

func (l *Limits) await(ctx context.Context, host string) error {
	stored, _ := l.ends.Load(host)
	end, _ := stored.(time.Time)
	return sleepUntil(ctx, end)
}

func sleepUntil(ctx context.Context, end time.Time) error {
	select {
	case <-time.After(time.Until(end)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Hold keeps every request from a host until a time.
func (l *Limits) Hold(host string, end time.Time) {
	if end.After(time.Now()) {
		l.ends.Store(host, end)
	}
}

// These are net/http's, whose import would make every host and command larger and slower to start.
const (
	statusOK           = 200
	statusUnauthorized = 401
	statusForbidden    = 403
	statusNotFound     = 404
	statusTooMany      = 429
)

// api makes one request, once no rate limit forbids that. Any answer but trouble is returned, whatever its status.
// With no host, it goes to gh's own.
func (g GH) api(ctx context.Context, host, stdin string, args ...string) (status int, body string, err error) {
	if err := g.limits.await(ctx, host); err != nil {
		return 0, "", err
	}
	if args = append(args, "--include"); host != "" {
		args = append(args, "--hostname="+host)
	}
	printed, err := g.Run(ctx, stdin, append([]string{"api"}, args...)...)
	reader := textproto.NewReader(bufio.NewReader(strings.NewReader(printed + "\n\n")))
	first, _ := reader.ReadLine() // with none, there is no status
	if _, unread := fmt.Sscanf(first, "%s %d", new(string), &status); unread != nil {
		return 0, "", cmp.Or(err, fmt.Errorf("gh gave no answer of GitHub's; it said %q", board.Summarize(printed)))
	}
	header, _ := reader.ReadMIMEHeader() // the body says whether it was whole
	rest, _ := io.ReadAll(reader.R)
	body = strings.TrimSpace(string(rest))

	limited := status == statusTooMany || tellsOfLimit(err)
	end := limitEnd(header, limited)
	g.limits.Hold(host, end)
	switch {
	case limited:
		return status, "", Trouble{board.PullTrouble{Kind: board.TroubleRateLimit, Until: end}}
	case status == statusOK && body == "":
		return status, "", err
	case status == statusUnauthorized:
		return status, "", Trouble{board.PullTrouble{Kind: board.TroubleLogin}}
	}
	return status, body, nil
}

func tellsOfLimit(err error) bool {
	return err != nil && (strings.Contains(err.Error(), "API rate limit") || strings.Contains(err.Error(), "secondary rate limit"))
}

// limitEnd returns the time before which GitHub wants no further request, if there is one.
func limitEnd(header textproto.MIMEHeader, limited bool) time.Time {
	now, wait := time.Now().Round(0), usualRateLimit
	reset, noReset := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64)
	if seconds, err := strconv.Atoi(header.Get("Retry-After")); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if header.Get("X-Ratelimit-Remaining") == "0" && noReset == nil {
		wait = time.Unix(reset, 0).Sub(now)
	} else if !limited {
		return time.Time{}
	}
	return now.Add(min(max(wait, time.Second), longestRateLimit))
}
