package soak

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"muster/board"
	"muster/coordinator/api"
)

const (
	// maxTries bounds the repeats of a command that was killed or lost its coordinator.
	maxTries = 5
	// maxLooks bounds how often a view may need the person before its queue is empty.
	maxLooks = 30
	patience = "2m"
)

// person uses one view, by commands alone.
type person struct {
	*storm
	view string
	// acknowledged are the texts for which a send has succeeded.
	acknowledged []string
	// lastSend is how long the last send took, which is the window for killing the next.
	lastSend time.Duration
}

func (p *person) run(errands []errand) error {
	for _, e := range errands {
		if e.victim == coordinator || e.victim == host {
			p.killSoon(e, p.view)
		}
		if e.point != "" {
			p.Arm(e.point)
			p.count(armed)
		}
		if err := p.send(e); err != nil {
			return err
		}
		if e.look {
			if err := p.attend(); err != nil {
				return err
			}
		}
	}
	return nil
}

// send repeats a send with the same id until it is acknowledged.
func (p *person) send(e errand) (err error) {
	for try := range maxTries {
		cmd, began := p.Command("send", p.view, "-", "--id", e.key), time.Now()
		var said bytes.Buffer
		cmd.Stdin, cmd.Stderr = strings.NewReader(e.text), &said
		if err = cmd.Start(); err != nil {
			return err
		}
		if e.victim == client && try == 0 {
			time.AfterFunc(e.after(p.lastSend), func() { _ = cmd.Process.Kill() }) // it may have ended
		}
		switch err = cmd.Wait(); {
		case err == nil:
			p.acknowledged, p.lastSend = append(p.acknowledged, e.text), time.Since(began)
			return nil
		case cmd.ProcessState.Exited():
			p.count(failedCommands)
			p.T.Logf("send %s failed: %s", e.key, &said)
		default:
			p.count(killed(client))
		}
	}
	return fmt.Errorf("send %s: %w", e.key, err)
}

// attend returns once the view's queue is empty and its agent at rest.
func (p *person) attend() error {
	var v api.View
	for range maxLooks {
		err := p.ask(&v, "wait", p.view, "--state", "idle,needs_input,failed,stopped", "--timeout", patience)
		switch {
		case err != nil:
		case v.Paused > 0:
			p.count(released)
			err = p.ask(nil, "queue", "release", p.view)
		case v.Reason == board.ReasonDelivery:
			err = p.settle()
		case v.Queued == 0:
			return nil
		}
		if err != nil {
			return err
		}
	}
	return fmt.Errorf("%s does not settle; it is %s: %s", p.view, v.State, v.Summary)
}

// settle looks for an unknown message in the conversation, and resends it only
// if it is not there.
func (p *person) settle() error {
	var queue []api.Message
	if err := p.ask(&queue, "queue", p.view); err != nil {
		return err
	}
	i := slices.IndexFunc(queue, func(m api.Message) bool { return m.Stage == board.Unknown })
	if i < 0 {
		return nil
	}
	verb, outcome := "resend", resent
	if slices.Contains(p.Prompts(p.view), queue[i].Text) {
		verb, outcome = "drop", dropped
	}
	p.count(outcome)
	return p.ask(nil, "queue", verb, queue[i].ID.String())
}

// ask runs a command that must succeed, and decodes its answer unless that is nil.
func (p *person) ask(answer any, args ...string) error {
	output, err := p.Command(append(args, "--json")...).Output()
	if err != nil {
		return errors.Join(err, fmt.Errorf("muster %s: %s", strings.Join(args, " "), output))
	}
	if answer == nil {
		return nil
	}
	return json.Unmarshal(output, answer)
}
