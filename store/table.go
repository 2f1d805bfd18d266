package store

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"
)

// table maps rows of one type to columns. Its one list of columns serves both
// to write a row and to read it back.
type table[Row any] struct {
	name string
	// keys counts the leading columns that identify a row. With none, rows are
	// only ever added, and SQLite numbers them.
	keys    int
	columns func(*Row) []column
}

// column is a name, and a pointer to the field that holds its value.
type column struct {
	name  string
	field any
}

func (t table[Row]) names() []string {
	var names []string
	for _, c := range t.columns(new(Row)) {
		names = append(names, `"`+c.name+`"`)
	}
	return names
}

func (t table[Row]) fields(row *Row) []any {
	columns := t.columns(row)
	fields := make([]any, len(columns))
	for i, c := range columns {
		fields[i] = c.field
	}
	return fields
}

// values returns a row's fields as the driver takes them. Package sql would
// find them out for itself, at several times the cost.
func (t table[Row]) values(row *Row) []any {
	values := t.fields(row)
	for i, field := range values {
		if _, converts := field.(driver.Valuer); converts {
			continue
		}
		switch value := reflect.ValueOf(field).Elem(); {
		case value.CanInt():
			values[i] = value.Int()
		case value.Kind() == reflect.String:
			values[i] = value.String()
		case value.Kind() == reflect.Bool:
			values[i] = value.Bool()
		}
	}
	return values
}

// upsert is the statement that stores a row.
func (t table[Row]) upsert() string {
	names := t.names()
	statement := fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)", t.name, strings.Join(names, ", "), strings.Repeat(", ?", len(names)-1))
	if t.keys == 0 {
		return statement
	}
	var updates []string
	for _, name := range names[t.keys:] {
		updates = append(updates, name+" = excluded."+name)
	}
	return statement + " ON CONFLICT (" + strings.Join(names[:t.keys], ", ") + ") DO UPDATE SET " + strings.Join(updates, ", ")
}

// read returns the rows that a clause selects.
func (t table[Row]) read(db *sql.DB, clause string, args ...any) ([]*Row, error) {
	rows, err := db.Query("SELECT "+strings.Join(t.names(), ", ")+" FROM "+t.name+" "+clause, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []*Row
	for rows.Next() {
		row := new(Row)
		if err := rows.Scan(t.fields(row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// moment stores a time as nanoseconds, and the zero time as NULL.
type moment struct{ time *time.Time }

func (m moment) Value() (driver.Value, error) {
	if m.time.IsZero() {
		return nil, nil
	}
	return m.time.UnixNano(), nil
}

func (m moment) Scan(value any) error {
	if nanoseconds, ok := value.(int64); ok {
		*m.time = time.Unix(0, nanoseconds)
	}
	return nil
}

// document stores a list, or a value that is only ever read whole, as JSON.
// Its zero value is NULL.
type document struct{ pointer any }

func (d document) Value() (driver.Value, error) {
	if reflect.ValueOf(d.pointer).Elem().IsZero() {
		return nil, nil
	}
	text, err := json.Marshal(d.pointer)
	return string(text), err
}

func (d document) Scan(value any) error {
	if text, ok := value.(string); ok {
		return json.Unmarshal([]byte(text), d.pointer)
	}
	return nil
}
