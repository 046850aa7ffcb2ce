package server

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rungs/rungs/ladder/store"
)

// A parser stores the value of one parameter of a URL.
type parser func(value string) error

// readQuery refuses what it cannot use, since a filter that is dropped gives a
// list that looks right and is not.
func readQuery(r *http.Request, parsers map[string]parser) error {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return badRequest(err)
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		parse, known := parsers[name]
		if !known {
			return failf(http.StatusBadRequest, "%.64q is not a parameter: use %s", name, strings.Join(slices.Sorted(maps.Keys(parsers)), ", "))
		}
		if len(query[name]) > 1 {
			return failf(http.StatusBadRequest, "the parameter %s is repeated", name)
		}
		if err := parse(query.Get(name)); err != nil {
			return failf(http.StatusBadRequest, "the parameter %s must be %w", name, err)
		}
	}
	return nil
}

func text[T ~string](into *T) parser {
	return func(value string) error {
		*into = T(value)
		return nil
	}
}

func oneOf[T ~string](into *T, words ...T) parser {
	return func(value string) error {
		*into = T(value)
		if !slices.Contains(words, *into) {
			return fmt.Errorf("one of %s", words)
		}
		return nil
	}
}

func instant(into *time.Time) parser {
	return func(value string) error {
		// The + of a time zone arrives as a space unless it was escaped.
		if into.UnmarshalText([]byte(strings.ReplaceAll(value, " ", "+"))) != nil {
			return errors.New("a time such as 2027-01-15T10:00:00Z")
		}
		return nil
	}
}

func waitTime(into *time.Duration) parser {
	return func(value string) (err error) {
		*into, err = time.ParseDuration(value)
		if err != nil || *into < 0 || *into > maxWait {
			return fmt.Errorf("a time of at most %v, such as 20s", maxWait)
		}
		return nil
	}
}

func pageSize(into *int) parser {
	return func(value string) (err error) {
		*into, err = strconv.Atoi(value)
		if err != nil || *into < 1 || *into > store.MaxPage {
			return fmt.Errorf("a whole number from 1 to %d", store.MaxPage)
		}
		return nil
	}
}
