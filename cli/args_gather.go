package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/machines"
)

// others returns the machines that a list covers besides the one that it is pointed at.
func (a *app) others() []*machines.Machine {
	if a.only != "" || a.usual != nil {
		return nil
	}
	return a.machines.All()
}

// gather asks every machine at once. The first answer is that of the one that the command is pointed at,
// which alone can make it fail. Any other that is missing is named on standard error.
func gather[T any](ctx context.Context, a *app, ask func(context.Context, *api.Client) (T, error)) ([]placed[T], error) {
	others := a.others()
	far, errs := make([]T, len(others)), make([]error, len(others))
	var asking sync.WaitGroup
	for i, m := range others {
		asking.Go(func() { far[i], errs[i] = askUnlessSilent(ctx, m, ask) })
	}
	var first T
	var err error
	if a.on == nil {
		first, err = ask(ctx, a.client)
	} else {
		first, err = askInTime(ctx, a.on, ask)
	}
	asking.Wait()
	answers := []placed[T]{{a.on, first}}
	for i, m := range others {
		if errs[i] != nil {
			warnMissing(m, errs[i])
		} else {
			answers, a.wary = append(answers, placed[T]{m, far[i]}), true
		}
	}
	return answers, err
}

// gatherRows is [gather] for answers that are lists.
func gatherRows[T any](ctx context.Context, a *app, ask func(context.Context, *api.Client) ([]T, error)) (rows []placed[T], _ error) {
	answers, err := gather(ctx, a, ask)
	for _, answer := range answers {
		for _, row := range answer.value {
			rows = append(rows, placed[T]{answer.on, row})
		}
	}
	return rows, err
}

func askUnlessSilent[T any](ctx context.Context, m *machines.Machine, ask func(context.Context, *api.Client) (T, error)) (none T, _ error) {
	if status, silent := m.KnownSilent(); silent {
		return none, board.Refuse(board.Unreachable, "%s", status.Describe(m.Name))
	}
	return askInTime(ctx, m, ask)
}

func askInTime[T any](ctx context.Context, m *machines.Machine, ask func(context.Context, *api.Client) (T, error)) (answer T, err error) {
	ctx, cancel := context.WithTimeout(ctx, machines.ListPatience)
	defer cancel()
	if answer, err = ask(ctx, m.Client()); errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = board.Refuse(board.Unreachable, "%s", m.NoteSilent().Describe(m.Name))
	}
	return answer, err
}

func warnMissing(m *machines.Machine, err error) {
	fmt.Fprintf(os.Stderr, "muster: warning: %s is left out: %s\n", m.Name, board.Plain(err.Error()))
}
