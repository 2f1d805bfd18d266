package config

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"reflect"

	"github.com/pelletier/go-toml/v2"

	"muster/internal/textutil"
)

// Decode reads any TOML file as [Load] does. Once it is decoded, check may name
// a key and its problem.
func Decode[T any](path string, into *T, check func() (key []string, problem string)) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if data, err = textutil.FileContents(data); err != nil {
		return mistake{line: 1, problem: err.Error()}.in(path)
	}
	// A text of several lines would keep its carriage returns, which a shell takes for a part of each line's last word.
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	if err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(into); err != nil {
		return explain(reflect.TypeFor[T](), data, err).in(path)
	}
	if key, problem := check(); problem != "" {
		return mistake{line: outlineOf(data).lineOf(key), key: key, problem: problem}.in(path)
	}
	return nil
}
