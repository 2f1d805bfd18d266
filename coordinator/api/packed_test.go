package api

import (
	"bytes"
	"encoding/json"
	"testing"
	"time"

	"muster/board"
	"muster/internal/wire"
)

func TestAPackedSnapshotArrivesAsAPlainOneDoes(t *testing.T) {
	for _, size := range []int{0, 3, rowsInPage, 3*rowsInPage + 1} {
		all := board.Changes{Controls: &board.WorkControls{Paused: true}, Messages: []*board.Message{{ID: 1, View: 1, Text: "hi"}}}
		for n := 1; n <= size; n++ {
			at := time.Unix(int64(n), 5)
			all.Views = append(all.Views, &board.View{ID: board.ViewID(n), Name: "日本", Since: at, Pinned: n%2 == 0, Program: board.Program{Argv: []string{"", "x"}}})
			all.Items = append(all.Items, &board.Item{
				ID: board.ItemID(n), Contract: board.Contract{Title: "title"}, Staff: board.Staff{board.RoleLead: {{Agent: "pi"}}},
				Runs: []*board.Run{{Started: at, Report: &board.Report{}}, {}},
			})
		}
		sent := []Response{{Update: Update{Snapshot: true, Changes: all}}, {Update: Update{Changes: all}}, {Update: Update{Snapshot: true, Changes: all}}}
		conn := wire.New(&bytes.Buffer{}, wire.MaxResponse)
		for _, response := range sent {
			if err := SendPacked(conn, response); err != nil {
				t.Fatal(err)
			}
		}
		for _, response := range sent {
			received, err := receivePacked(conn)
			got, _ := json.Marshal(received)
			want, _ := json.Marshal(response)
			if err != nil || !bytes.Equal(got, want) {
				t.Fatalf("with %d rows: %v\n got %.500s\nwant %.500s", size, err, got, want)
			}
		}
	}
}

func TestOnlyTheSameBuildIsAskedToPack(t *testing.T) {
	newer := Hello()
	newer.Built = newer.Built.Add(time.Hour)
	for want, hello := range map[bool]wire.Hello{true: Hello(), false: newer} {
		s := serve(t, hello, []Response{{Update: Update{Snapshot: true}}})
		for range s.Subscribe(s.ctx, 0) {
			break
		}
		if got := s.requests()[0].Packed; got != want {
			t.Errorf("packed is %t for a coordinator built at %s", got, hello.Built)
		}
	}
}
