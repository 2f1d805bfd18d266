package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/home"
	"muster/internal/textutil"
)

// describeHome says what the home holds. None of it is a fault.
func (a *app) describeHome(ctx context.Context) []api.Finding {
	h, err := a.client.Holdings(ctx)
	if err != nil {
		return []api.Finding{api.Fault("rows", err, "read "+home.Abbreviate(a.client.Log()))}
	}
	rows := fmt.Sprintf("%s (%d archived), %s (%d archived), %s, %s", textutil.Count(h.Views, "view"), h.ArchivedViews,
		textutil.Count(h.Items, "item"), h.ArchivedItems, textutil.Count(h.Messages, "message"), textutil.Count(h.Events, "event"))
	if h.ArchivedViews+h.ArchivedItems > 0 {
		rows += "; muster prune deletes old archived ones"
	}
	var sizes []string
	for _, size := range h.Sizes {
		sizes = append(sizes, filepath.Base(size.Path)+" "+sizeInWords(size))
	}
	return []api.Finding{
		api.Sound("rows", rows), api.Sound("sizes", strings.Join(sizes, ", ")),
		api.Sound("kept", "worktrees or branches of "+someRows(h.Kept)+"; files set aside from "+someRows(h.SetAside)),
	}
}

// someRows counts rows, and names the first few.
func someRows(rows board.Rows) string {
	const named = 8
	switch ids := rows.IDs(); {
	case len(ids) == 0:
		return "no row"
	case len(ids) > named:
		return fmt.Sprintf("%s and %d more", strings.Join(ids[:named], ", "), len(ids)-named)
	default:
		return strings.Join(ids, ", ")
	}
}

func sizeInWords(size api.Size) string {
	amount, unit := float64(size.Bytes), "B"
	for _, larger := range []string{"KiB", "MiB", "GiB", "TiB"} {
		if amount >= 999.5 { // which three digits cannot show
			amount, unit = amount/1024, larger
		}
	}
	if size.Partial {
		return fmt.Sprintf("at least %.3g %s", amount, unit)
	}
	return fmt.Sprintf("%.3g %s", amount, unit)
}
