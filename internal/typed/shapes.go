package typed

import (
	"fmt"
	"maps"
	"slices"
)

// Shapes is the declared arguments, or facts, by name.
type Shapes map[string]Shape

// Misfits says, in one sentence each, which of the values are not of their
// declared type, and if closed which are not declared. It quotes no value.
// A null is absent, and so fits.
func (s Shapes) Misfits(root string, values map[string]any, closed bool) []string {
	if len(values) == 0 || len(s) == 0 && !closed {
		return nil
	}
	var misfits []string
	for name, v := range values {
		shape, declared := s[name]
		switch {
		case v == nil:
		case declared && !shape.Fits(v):
			misfits = append(misfits, fmt.Sprintf("%s must be %s.", Path(root, name), shape))
		case !declared && closed:
			misfits = append(misfits, fmt.Sprintf("%s is not declared.", Path(root, name)))
		}
	}
	slices.Sort(misfits)
	return misfits[:min(len(misfits), maxMisfits)]
}

const maxMisfits = 20

// ForConditions returns values as conditions read them. It is values itself if
// none needs converting.
func (s Shapes) ForConditions(values map[string]any) map[string]any {
	if len(s) == 0 {
		return values
	}
	converted, copied := values, false
	for name, v := range values {
		if shape := s[name]; shape.IsTime() || shape.isRespelt() {
			if !copied {
				converted, copied = maps.Clone(values), true
			}
			converted[name] = shape.ForConditions(v)
		}
	}
	return converted
}
