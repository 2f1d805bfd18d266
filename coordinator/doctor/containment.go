package doctor

import (
	"context"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/agent"
	"muster/internal/config"
	"muster/internal/home"
	"muster/internal/sandbox"
)

// checkContainment says what each writer really gets, and whether checks can be confined.
func checkContainment(ctx context.Context, h home.Home, settings config.Config, env []string) (findings []api.Finding) {
	for _, p := range settings.UsableStaff(ctx, h, nil, "/", env)[board.RoleImplement] {
		footing := agent.WriterFooting(p, "/", env, settings.Work.Permissions)
		writer := api.Writer{Containment: footing.Containment, Beyond: footing.Beyond}
		f := api.Sound(p.Identity().String()+" writer", writer.May(settings.Work.Network))
		if footing.NoSandbox != nil {
			f.Status, f.Detail, f.Remedy = api.Warning, f.Detail+", as it has no sandbox: "+footing.NoSandbox.Error(), api.InstallSandbox
		}
		findings = append(findings, f)
	}
	const check, remedy = "sandbox", "install bubblewrap on Linux, or turn work.sandbox off"
	switch _, err := sandbox.Bubblewrap(env); {
	case err == nil:
		return append(findings, api.Sound(check, "bubblewrap can confine setup and checks, for an item with --sandbox"))
	case settings.Work.Sandbox:
		return append(findings, api.Fault(check, err, remedy))
	default:
		return append(findings, api.Finding{Check: check, Status: api.Absent, Detail: err.Error() + ", so an item with --sandbox is refused"})
	}
}
