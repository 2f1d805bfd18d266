package config

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// Duration is a length of time such as "30s". Zero turns its setting off.
type Duration struct{ time.Duration }

// Period is a [Duration] that cannot be zero.
type Period struct{ time.Duration }

func (d *Duration) UnmarshalText(text []byte) (err error) {
	if d.Duration, err = time.ParseDuration(strings.TrimSpace(string(text))); err != nil || d.Duration < 0 {
		return fmt.Errorf(`%q is not a length of time such as "30s" or "2h"`, text)
	}
	return nil
}

func (p *Period) UnmarshalText(text []byte) error {
	if err := (*Duration)(p).UnmarshalText(text); err != nil || p.Duration > 0 {
		return err
	}
	return errors.New("it must be longer than zero")
}
