package vt

import (
	goflag "flag"
	"os"
	"testing"
)

// TestMain makes the property tests repeatable. To search further, pass
// -rapid.seed=0 and a larger -rapid.checks.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "300", "rapid.nofailfile": "true"} {
		if err := goflag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}
