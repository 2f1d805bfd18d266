package viewer

import (
	"cmp"
	"strings"

	"muster/host/keys"
	"muster/internal/config"
)

// DetachKeys returns the keys with which a configuration file has a session left. The rest of
// the file's keys are the board's business.
func DetachKeys(path string) (keys.Leaving, error) {
	const table, action = "attached", "detach"
	leaving, err := keys.NewLeaving(strings.Fields(keys.DetachKeys), nil)
	mistake := config.CheckKeys(path, func(all config.Keys) (key []string, problem string) {
		names, chosen := all[table][action]
		switch theirs, unfit := keys.NewLeaving(names, nil); {
		case !chosen:
		case unfit != nil:
			problem = unfit.Error()
		case len(names) == 0:
			problem = "it is the way out, so it needs a key"
		default:
			leaving = theirs
		}
		return []string{table, action}, problem
	})
	return leaving, cmp.Or(mistake, err)
}
