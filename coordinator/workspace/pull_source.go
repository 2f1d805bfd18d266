package workspace

import (
	"context"
	"slices"
	"strings"

	"muster/board"
	"muster/coordinator/git"
	"muster/internal/textutil"
)

// maxTemplateBytes bounds a pull request's template.
const maxTemplateBytes = 16 << 10

// PullSource looks at a place as the opening of its pull request would, and refuses what that would.
func PullSource(ctx context.Context, place board.Place, env []string) (none board.PullSource, err error) {
	r, err := (&worker{git: git.Repo{Env: env}}).pullRepository(ctx, place, "")
	if err != nil {
		return none, err
	}
	return r.pullSource(ctx), nil
}

func (r repository) pullSource(ctx context.Context) board.PullSource {
	source := board.PullSource{Template: r.pullTemplate(ctx)}
	own, _ := r.Commits(ctx, "refs/heads/"+r.place.Branch, []string{r.place.BaseRef()}, 2) // a base may be only on the remote
	if len(own) == 1 {
		message, _ := r.Message(ctx, own[0]) // the text can do without
		if message != leftovers && !strings.HasPrefix(message, beforeUpdate) && len(message) <= board.MaxPullBodyBytes {
			source.Message = board.Printable(message)
		}
	}
	return source
}

// pullTemplate returns the one that the base has, where GitHub would look, or "".
func (r repository) pullTemplate(ctx context.Context) string {
	files, _ := r.FilesIn(ctx, r.place.BaseRef(), ".", ".github/", "docs/") // a base may be only on the remote
	for _, folder := range []string{".github/", "", "docs/"} {
		i := slices.IndexFunc(files, func(file string) bool {
			rest, ok := strings.CutPrefix(strings.ToLower(file), folder+"pull_request_template")
			return ok && (rest == ".md" || rest == ".txt" || rest == "")
		})
		if i < 0 {
			continue
		}
		text, _ := r.File(ctx, r.place.BaseRef(), files[i]) // a folder of templates has no default
		if data, err := textutil.FileContents([]byte(text)); err == nil && text != "" && len(text) <= maxTemplateBytes {
			return board.Printable(textutil.WithLF(string(data)))
		}
	}
	return ""
}
