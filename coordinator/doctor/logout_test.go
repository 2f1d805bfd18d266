package doctor

import (
	"strings"
	"testing"

	"muster/coordinator/api"
	"muster/internal/login"
)

func TestDoctorSaysWhatToSetForSessionsToOutliveALogout(t *testing.T) {
	own, session := whereabouts{"v1", login.Own, "muster-v1.1-7.scope"}, whereabouts{"v2", login.Session, "session-3.scope"}
	for _, c := range []struct {
		policy       login.Policy
		all          []whereabouts
		says, remedy string
	}{
		{login.Policy{Lingers: true, Kills: true}, []whereabouts{own}, "outlive this terminal and a logout", ""},
		{login.Policy{}, []whereabouts{session}, "outlive this terminal and a logout", ""},
		{login.Policy{}, []whereabouts{own, session}, "end after your last logout", linger},
		{login.Policy{Kills: true}, []whereabouts{own, session}, "v2 ends when systemd stops session-3.scope", "run " + linger},
		{login.Policy{Lingers: true}, []whereabouts{{"v3", login.Borrowed, "kitty-1.scope"}, own}, "v3 ends when systemd stops kitty-1.scope", "run muster shutdown"},
	} {
		f := judgeLogout(c.policy, c.all)
		if !strings.Contains(f.Detail, c.says) || !strings.HasPrefix(f.Remedy, c.remedy) || (f.Status == api.Healthy) != (c.remedy == "") {
			t.Errorf("%+v: got %+v", c, f)
		}
	}
}
