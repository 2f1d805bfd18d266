package agent

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"muster/board"
)

// Count includes the subagents. Until one's transcript has been found, its mark has
// the folder of all sessions and its id.
func (*codex) Count(m board.Meter, c board.Conversation) (total board.Reading) {
	sessions := filepath.Join(c.Transcript, "..", "..", "..", "..") // above year, month and day
	for {
		var spawned []string
		reading := count(findCodexSubagents(m), c, func(b *historyBuilder, line []byte) {
			codexFormat(b, line)
			p := decode[struct {
				Payload struct {
					Thread string `json:"thread_id"`
					Item   struct {
						Tool    string
						Threads []string `json:"receiver_thread_ids"`
					}
				}
			}](line).Payload
			if b.subagent && !strings.Contains(b.id, p.Thread) { // a copy of its parent's
				clear(b.responses)
			} else if p.Item.Tool == "spawn_agent" && !b.at.Before(m.Floor) {
				spawned = append(spawned, p.Item.Threads...)
			}
			if said := codexWindows(line, b.at); len(said) > 0 && (total.Windows == nil || !b.at.Before(total.Windows[0].At)) {
				total.Windows = said
			}
		})
		m, total.Meter, total.Added = reading.Meter, reading.Meter, total.Added.Plus(reading.Added)
		for _, id := range spawned {
			if !slices.ContainsFunc(m.Marks, func(mark board.MeterMark) bool { return strings.Contains(mark.Transcript, id) }) {
				m = m.With(board.MeterMark{Transcript: filepath.Join(sessions, id), Subagent: true})
			}
		}
		if len(m.Marks) == len(total.Meter.Marks) {
			return total
		}
	}
}

func findCodexSubagents(m board.Meter) board.Meter {
	m.Marks = slices.Clone(m.Marks)
	for i, mark := range m.Marks {
		if sessions, id := filepath.Split(mark.Transcript); mark.Subagent && !strings.HasSuffix(id, ".jsonl") {
			if found, _ := fs.Glob(os.DirFS(sessions), "*/*/*/rollout-*"+id+".jsonl"); found != nil {
				m.Marks[i].Transcript = filepath.Join(sessions, found[0])
			}
		}
	}
	return m
}

func codexWindows(line []byte, at time.Time) (windows []board.UsageWindow) {
	type window struct {
		Used    float64 `json:"used_percent"`
		Minutes int     `json:"window_minutes"`
		Resets  int64   `json:"resets_at"`
	}
	limits := decode[struct {
		Payload struct {
			Limits struct{ Primary, Secondary *window } `json:"rate_limits"`
		}
	}](line).Payload.Limits
	for _, w := range []*window{limits.Primary, limits.Secondary} {
		if w == nil {
			continue
		}
		said := board.UsageWindow{UsedPercent: w.Used, Minutes: w.Minutes, At: at}
		if resets := time.Unix(w.Resets, 0); w.Resets > 0 && resets.Year() < 10000 { // or JSON could not hold it
			said.Resets = resets
		}
		windows = append(windows, said)
	}
	return windows
}
