package inbox_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/pep/inbox"
)

// signedIn stands for the host's own sign-in.
func signedIn(*http.Request) (ladder.Principal, bool) {
	return ladder.Principal{ID: "dana", Roles: []string{"finance"}}, true
}

func Example() {
	policy, err := ladder.Parse([]byte("{zone: shop, default: ask}"))
	if err != nil {
		log.Fatal(err)
	}
	engine, err := ladder.New(policy)
	if err != nil {
		log.Fatal(err)
	}

	page, err := inbox.New(inbox.Config{
		URL: "https://admin.example.com/approvals/",
		Zones: func(context.Context) ([]inbox.Zone, error) {
			return []inbox.Zone{{Name: "shop", Engine: engine}}, nil
		},
		Visitor: signedIn,
	})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/approvals/", page)

	response := httptest.NewRecorder()
	mux.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "https://admin.example.com/approvals/", nil))
	fmt.Println(response.Code, strings.Contains(response.Body.String(), "Nothing is waiting for you"))
	// Output: 200 true
}
