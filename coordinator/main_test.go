package coordinator

import (
	"database/sql"
	"log/slog"
	"net"
	"os"
	"sync"
	"testing"
	"testing/synctest"

	"go.uber.org/goleak"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/home"
	"muster/internal/wire"
	"muster/store"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	goleak.VerifyTestMain(m)
}

// bench is a coordinator in this process, with a real database and a clock that
// moves only when everything waits. Its home has no binary, so no host starts.
type bench struct {
	*coordinator
	t       *testing.T
	running sync.WaitGroup
}

func onBench(t *testing.T, test func(*bench)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		b, h := &bench{t: t}, home.At(t.TempDir())
		b.check(h.Create())
		defer os.RemoveAll(h.Run)
		b.check(os.WriteFile(h.Lock(), []byte("{}"), home.FileMode))
		db, err := store.Open(h.Database())
		b.check(err)
		defer db.Close()
		b.coordinator, err = newCoordinator(t.Context(), h, db)
		b.check(err)
		defer b.workers.Wait()
		defer b.running.Wait()
		defer b.stop(errGoodbye)
		b.running.Go(b.run)
		test(b)
	})
}

func (b *bench) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) must(command board.Command) board.Result {
	b.t.Helper()
	result, err := b.do(person("", command))
	b.check(err)
	b.check(result.Err())
	return result
}

func person(id board.CommandID, command board.Command) board.Request {
	return board.Request{ID: id, Source: board.SourceUser, Command: command}
}

// newView returns a view whose session is over, so its messages stay queued.
func (b *bench) newView() board.ViewID {
	view := b.must(board.Create{Name: "first", Dir: "/", Program: board.Program{Argv: []string{"true"}}}).View
	synctest.Wait()
	return view
}

// together has requests arrive while the loop is busy, and returns their answers.
func (b *bench) together(requests ...board.Request) (answers []answer) {
	answered := make([]chan answer, len(requests))
	b.check(b.read(func() error {
		for i, request := range requests {
			answered[i] = make(chan answer, 1)
			b.calls <- call{request, answered[i]}
		}
		return nil
	}))
	for _, one := range answered {
		answers = append(answers, <-one)
	}
	return answers
}

// failCommits makes the database refuse every event until mend is called.
func (b *bench) failCommits() (mend func()) {
	alter := func(statement string) {
		db, err := sql.Open("sqlite3", b.home.Database())
		b.check(err)
		defer db.Close()
		_, err = db.Exec(statement)
		b.check(err)
	}
	alter("CREATE TRIGGER fault BEFORE INSERT ON events BEGIN SELECT raise(ABORT, 'no room'); END")
	return func() { alter("DROP TRIGGER fault") }
}

// client is a greeted connection that holds nothing which it has not read.
type client struct {
	*wire.Conn
	socket net.Conn
	b      *bench
}

func (b *bench) connect() client {
	near, far := net.Pipe()
	b.running.Go(func() { b.serve(far) })
	c := client{wire.New(near, wire.MaxResponse), near, b}
	b.check(c.Receive(wire.TypeHello, new(wire.Hello)))
	b.check(c.Send(wire.TypeHello, api.Hello()))
	return c
}

func (b *bench) open(request api.Request) client {
	c := b.connect()
	b.check(c.Send(api.FrameRequest, request))
	return c
}

func (c client) next() (response api.Response) {
	c.b.t.Helper()
	c.b.check(c.Receive(api.FrameResponse, &response))
	return response
}
