package policy

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/yamltree"
)

// expected rejects a value of the wrong shape.
func expected(what string, n *yaml.Node, at *check.Place) {
	at.Reject("%s must be %s, but is %s", at.Label(), what, yamltree.Describe(n))
}

// readText reads a scalar as it is spelt, whatever YAML would make of it.
func readText(n *yaml.Node, at *check.Place) string {
	switch {
	case yamltree.IsNull(n):
		at.Reject("%s is empty", at.Label())
	case n.Kind != yaml.ScalarNode:
		expected("text", n, at)
	default:
		return n.Value
	}
	return ""
}

func readBool(n *yaml.Node, at *check.Place) bool {
	switch strings.ToLower(n.Value) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
	default:
		expected("true or false", n, at)
	}
	return false
}

// readLimit reads a budget's limit: a number, which may stand in quotes, or an expression.
func readLimit(n *yaml.Node, at *check.Place) guards.Limit {
	if number, ok := parseNumber(n.Value); ok {
		return guards.Limit(number)
	}
	// Digits in groups, as in 1,000, are a slip of a number and no expression.
	if strings.Trim(n.Value, "0123456789.,_' ") == "" || yamltree.IsNull(n) {
		expected("a number such as 1000 or 12.50", n, at)
	}
	return guards.Limit(n.Value)
}

// readValue reads a param or an allowed value. Dates stay strings.
func readValue(n *yaml.Node, at *check.Place, depth int) any {
	switch {
	case n.Kind != yaml.ScalarNode && depth >= jsonvalue.MaxDepth:
		at.Reject("the value is %v", jsonvalue.ErrTooDeep)
	case n.Kind == yaml.MappingNode:
		object := map[string]any{}
		for _, e := range entries(n) {
			object[e.Key.Value] = readValue(e.Value, at.Key(e.Key.Value), depth+1)
		}
		return object
	case n.Kind == yaml.SequenceNode:
		list := make([]any, len(n.Content))
		for i, item := range n.Content {
			list[i] = readValue(yamltree.Resolve(item), at.Item(i), depth+1)
		}
		return list
	case n.Tag == "!!bool":
		return strings.EqualFold(n.Value, "true")
	case !yamltree.IsNull(n):
		return numberOrText(n, at)
	}
	return nil
}

func numberOrText(n *yaml.Node, at *check.Place) any {
	if n.Style != 0 {
		return n.Value
	}
	if number, ok := parseNumber(n.Value); ok {
		return number
	}
	if n.Tag == "!!int" || n.Tag == "!!float" {
		at.Reject("%s is not a plain number: write it without leading zeros, or in quotes if it is text", check.Quote(n.Value))
	}
	return n.Value
}

// parseNumber spells a YAML number as JSON does, with every digit. It refuses
// 010, which is eight to some readers and ten to others.
func parseNumber(text string) (json.Number, bool) {
	sign, digits := "", strings.TrimPrefix(text, "+")
	if rest, negative := strings.CutPrefix(text, "-"); negative {
		sign, digits = "-", rest
	}
	if digits == "" || !strings.ContainsAny(digits[:1], "0123456789.") {
		return "", false
	}
	digits = strings.ReplaceAll(digits, "_", "")
	if len(digits) > 2 && digits[0] == '0' && strings.ContainsAny(digits[1:2], "xob") {
		n, err := strconv.ParseUint(digits, 0, 64)
		return json.Number(sign + strconv.FormatUint(n, 10)), err == nil
	}
	digits = strings.TrimSuffix(digits, ".")
	if strings.HasPrefix(digits, ".") {
		digits = "0" + digits
	}
	number := json.Number(sign + digits)
	_, ok := jsonvalue.DecimalOf(number)
	return number, ok
}

// dateLayouts are the spellings of a date that can mean only one day.
var dateLayouts = []string{
	"2006-1-2", "2006/1/2", "2006.1.2", "20060102", time.RFC3339, time.DateTime, "2006-01-02T15:04:05",
	"2 January 2006", "2 Jan 2006", "2-Jan-2006", "January 2, 2006", "Jan 2, 2006",
}

// normalizeDates writes each rule's date as 2006-01-02. It leaves for
// validation to refuse what is not a date, or has a time that would be lost.
func normalizeDates(doc *Document) {
	for _, policy := range doc.Policies {
		for i := range policy.Rules {
			adopted := &policy.Rules[i].Adopted
			for j := 0; *adopted != "" && j < len(dateLayouts); j++ {
				if t, err := time.Parse(dateLayouts[j], *adopted); err == nil && t.Format(time.TimeOnly) == "00:00:00" {
					*adopted = t.Format(time.DateOnly)
					break
				}
			}
		}
	}
}
