package model

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rungs/rungs/record"
)

func TestFind(t *testing.T) {
	scores := map[string]Score{}
	for size := range 40 {
		table := Format(scores)
		for _, w := range []Weights{table, Weights(strings.ReplaceAll(string(table), "\n", "\r\n"))} {
			for i := -1; i <= size; i++ {
				feature := fmt.Sprint("f", i)
				if got := w.find(feature); got != scores[feature] {
					t.Fatalf("%s among %d: got %v, want %v", feature, size, got, scores[feature])
				}
			}
		}
		scores[fmt.Sprint("f", size)] = Score{size + 1, -size}
	}
}

func TestListsAreWellFormed(t *testing.T) {
	seen := map[string]bool{}
	for _, list := range []wordList{readVerbs, readNouns, writeVerbs, writeNouns, deleteVerbs, runVerbs, runNouns} {
		for word := range strings.FieldsSeq(string(list)) {
			if !list.has(word) || seen[word] {
				t.Errorf("%q lacks a space beside it, or is listed twice", word)
			}
			seen[word] = true
		}
	}
}

// Even weights that call everything read cannot do so against a plain verb.
func TestNoScoreOutweighsAVerb(t *testing.T) {
	credulous := Format(map[string]Score{"bias": {Change: -100 * Scale}})
	if got := credulous.Guess(record.Action{Name: "get_item"}); got != record.Read {
		t.Fatalf("get_item: got %q", got)
	}
	for verb := range strings.FieldsSeq(string(writeVerbs + deleteVerbs + runVerbs)) {
		for _, action := range []record.Action{
			{Name: verb + "_list", Description: "Get a list."},
			{Name: "get_item_" + verb},
			{Name: "get_item", Description: verb + " an item."},
			{Name: "get_item", Description: "Get an item and " + verb + " it."},
		} {
			if credulous.Guess(action) == record.Read {
				t.Errorf("%s, %q: got read", action.Name, action.Description)
			}
		}
	}
}

func TestEveryVerbOfDeletingDeletes(t *testing.T) {
	table, err := os.ReadFile("../../weights.txt")
	if err != nil {
		t.Fatal(err)
	}
	for verb := range strings.FieldsSeq(string(deleteVerbs)) {
		if got := Weights(table).Guess(record.Action{Name: verb + "_item"}); got != record.Delete {
			t.Errorf("%s_item: got %q", verb, got)
		}
	}
}
