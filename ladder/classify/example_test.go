package classify_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rungs/rungs/ladder/classify"
	"github.com/rungs/rungs/record"
)

func Example() {
	classifier := classify.New()
	for _, name := range []string{"mcp__github__list_issues", "sendMessage", "files.delete", "execute_sql"} {
		kind, err := classifier.Classify(context.Background(), record.Action{Name: name})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s %q\n", name, kind)
	}
	// Output:
	// mcp__github__list_issues "read"
	// sendMessage "write"
	// files.delete "delete"
	// execute_sql ""
}
