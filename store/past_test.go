package store

import (
	"strings"
	"testing"
)

// A condition that differs from its index's would still work, and read all of the past.
func TestAStartReadsTheLiveRowsThroughTheirIndexes(t *testing.T) {
	s := opened(t, newPath(t))
	for index, rows := range map[string]string{"live_views": "views " + liveViews, "live_items": "items " + liveItems} {
		var plan string
		must(t, s.reader.QueryRow("EXPLAIN QUERY PLAN SELECT * FROM "+rows).Scan(new(int), new(int), new(int), &plan))
		if !strings.Contains(plan, index) {
			t.Errorf("the plan is %q, want the index %s", plan, index)
		}
	}
}
