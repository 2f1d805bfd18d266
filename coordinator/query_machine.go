package coordinator

import (
	"context"
	"fmt"

	"muster/board"
	"muster/coordinator/api"
	"muster/coordinator/doctor"
	"muster/coordinator/workspace"
	"muster/internal/config"
	"muster/internal/home"
	"muster/internal/wire"
)

// A client's questions about files, repositories and agents are answered here,
// off the loop and in that client's environment.

// queries are the requests that look at the machine. Each may answer in part and fail too.
var queries = map[api.Op]func(*coordinator, context.Context, api.Request) (api.Response, error){
	api.OpDiff:           (*coordinator).diff,
	api.OpRead:           (*coordinator).readChanges,
	api.OpActivity:       (*coordinator).activity,
	api.OpOutlook:        (*coordinator).outlook,
	api.OpSearch:         (*coordinator).search,
	api.OpPassage:        (*coordinator).passage,
	api.OpRunCommand:     (*coordinator).runCommand,
	api.OpAdoptable:      (*coordinator).adoptable,
	api.OpIssues:         (*coordinator).issues,
	api.OpPullText:       (*coordinator).pullText,
	api.OpSurvey:         aboutDirectory(survey),
	api.OpSubdirectories: aboutDirectory(subdirectories),
	api.OpPager:          aboutDirectory(pager),
	api.OpFirstDirectory: func(_ *coordinator, _ context.Context, request api.Request) (api.Response, error) {
		return api.Response{Text: workspace.FirstDirectory(request.Dirs)}, nil
	},
}

// query answers one of the [queries], which is the last request on its connection.
// It gives up when the client does, or when the time is up, even on a file that never answers.
func (c *coordinator) query(conn *wire.Conn, request api.Request, send func(api.Response) error) {
	ctx, cancel := context.WithTimeout(c.life, api.QueryTimeout)
	defer cancel()
	go func() {
		_, _, _ = conn.Read() // returns when the client, or serve, closes the connection
		cancel()
	}()
	answered := make(chan api.Response, 1)
	go func() {
		var response api.Response
		var err error
		if panicked := contain(func() { response, err = queries[request.Op](c, ctx, request) }); panicked != nil {
			err = panicked
		}
		answered <- response.With(err)
	}()
	var response api.Response
	select {
	case response = <-answered:
	case <-ctx.Done():
		response = api.Failed(fmt.Errorf("the machine gave no answer within %s", api.QueryTimeout))
	}
	if c.life.Err() == nil { // or else the client asks the next coordinator
		_ = send(response) // the connection closes either way
	}
}

// Answer answers the requests that need no coordinator, in whichever process has reached the home.
func Answer(ctx context.Context, h home.Home, request api.Request) (response api.Response) {
	switch request.Op {
	case api.OpAgents:
		settings, err := config.Load(h.Config)
		return api.Response{Names: settings.Offered(ctx, h, request.Env)}.With(err)
	case api.OpExamine:
		return api.Response{Findings: doctor.Examine(ctx, h, request.Env)}
	case api.OpSetUp:
		changed, err := doctor.SetUp(request.Agent, request.Env)
		if changed {
			response.Names = []string{request.Agent}
		}
		return response.With(err)
	default:
		return api.Failed(fmt.Errorf("%q needs a coordinator", request.Op))
	}
}

func (c *coordinator) pullText(ctx context.Context, request api.Request) (response api.Response, err error) {
	var place board.Place
	var propose func(board.PullSource) board.PullText
	err = c.read(func() error {
		if request.Item != 0 {
			it, err := c.state.FindItem(request.Item)
			if err == nil {
				place, propose = it.Place, it.PullText
			}
			return err
		}
		v, err := c.state.FindView(request.View)
		if err == nil {
			place, propose = c.state.PlaceOf(v), v.PullText
		}
		return err
	})
	if err != nil {
		return response, err
	}
	source, err := workspace.PullSource(ctx, place, request.Env)
	response.PullText = propose(source)
	return response, err
}

func aboutDirectory(look func(ctx context.Context, dir string, request api.Request) (api.Response, error),
) func(*coordinator, context.Context, api.Request) (api.Response, error) {
	return func(_ *coordinator, ctx context.Context, request api.Request) (api.Response, error) {
		if len(request.Dirs) != 1 {
			return api.Response{}, board.Refuse(board.Invalid, "%q is about one directory", request.Op)
		}
		return look(ctx, request.Dirs[0], request)
	}
}

func survey(ctx context.Context, dir string, request api.Request) (response api.Response, err error) {
	s := &response.Survey
	if s.Place, err = workspace.Locate(ctx, dir, request.Base, request.Env); err != nil {
		return response, err
	}
	s.Guess, s.Lag = workspace.Suggest(s.Place.Dir), workspace.LagOf(ctx, s.Place, request.Env)
	s.RepoConfig, err = workspace.ReadRepoConfig(s.Place)
	return response, err
}

func subdirectories(_ context.Context, dir string, _ api.Request) (api.Response, error) {
	return api.Response{Names: workspace.Subdirectories(dir)}, nil
}

func pager(ctx context.Context, dir string, request api.Request) (api.Response, error) {
	return api.Response{Text: workspace.Pager(ctx, dir, request.Env)}, nil
}
