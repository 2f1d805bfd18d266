package tui

import (
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"muster/host/keys"
)

// keyboard is what is known of the person's keyboard.
type keyboard struct {
	// reportsAll is set while the terminal is asked for the places of the keys that type text too.
	reportsAll bool
	// nonLatin is set if the last letter was of another script.
	nonLatin bool
}

// askForPlaces has every key reported with its place while keys are commands. Text is left to
// the terminal, where dead keys and input methods work as they do everywhere else.
func (m *model) askForPlaces() {
	_, types := m.top().(typist)
	if all := !types && !m.lent() && !m.quitting; all != m.keyboard.reportsAll {
		m.keyboard.reportsAll = all
		m.terminal.ReportAllKeys(all)
	}
}

// isModifier reports whether a key is shift, a lock or the like, pressed by itself.
func isModifier(key tea.KeyPressMsg) bool {
	return key.Code >= tea.KeyLeftShift && key.Code <= tea.KeyIsoLevel5Shift ||
		key.Code == tea.KeyCapsLock || key.Code == tea.KeyNumLock || key.Code == tea.KeyScrollLock
}

// take notes a key's script, and guesses the place of a shortcut that came without one.
func (k *keyboard) take(key tea.KeyPressMsg) tea.KeyPressMsg {
	if unicode.IsLetter(key.Code) {
		k.nonLatin = !unicode.Is(unicode.Latin, key.Code)
	}
	if key.BaseCode == 0 && key.Text == "" && keys.Place(key.Code) != key.Code {
		key.BaseCode = keys.Place(key.Code)
	}
	return key
}

// bindingFor looks a key up as it was typed, and then by its place. Latin layouts go by their
// labels alone, and so does whatever is being typed as text.
func (m *model) bindingFor(key tea.KeyPressMsg) *binding {
	scopes := m.scopes()
	bound := m.keys.lookUp(scopes, key.String())
	_, types := m.top().(typist)
	foreign := key.Code > unicode.MaxASCII || m.keyboard.nonLatin
	if bound != nil || key.BaseCode == 0 || !foreign || types && key.Text != "" {
		return bound
	}
	return m.keys.lookUp(scopes, atPlace(key).String())
}

// atPlace returns the key that a US keyboard has in a key's place.
func atPlace(key tea.KeyPressMsg) tea.KeyPressMsg {
	const plain, shifted = "`1234567890-=[]\\;',./", `~!@#$%^&*()_+{}|:"<>?`
	key.Code = key.BaseCode
	switch at := strings.IndexRune(plain, key.Code); {
	case key.Text == "":
	case !key.Mod.Contains(tea.ModShift):
		key.Text = string(key.Code)
	case at >= 0:
		key.Text = shifted[at : at+1]
	default:
		key.Text = string(unicode.ToUpper(key.Code))
	}
	return key
}
