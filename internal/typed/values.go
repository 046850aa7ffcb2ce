package typed

import (
	"time"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/record"
)

// Allowed returns a copy of the declared values, for a caller to keep.
func (s Shape) Allowed() []any {
	if len(s.Values) == 0 {
		return nil
	}
	copied, _ := jsonvalue.Normalize(s.Values) // they were normalised at load
	values, _ := copied.([]any)
	return values
}

// Format writes a time that a condition gave as a JSON value of the type.
func (s Shape) Format(t time.Time) string {
	if s.Type == record.TypeDate {
		return t.UTC().Format(time.DateOnly)
	}
	return t.Format(time.RFC3339Nano)
}
