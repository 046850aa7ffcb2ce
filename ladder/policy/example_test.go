package policy_test

import (
	"fmt"
	"log"
	"os"

	"github.com/rungs/rungs/ladder/policy"
	"github.com/rungs/rungs/severity"
)

func ExampleLoad() {
	p, err := policy.Load(os.DirFS("testdata"), "shop.yaml")
	if err != nil {
		log.Fatal(err) // every fault, each with its line
	}
	for _, warning := range p.Warnings() {
		log.Print(warning)
	}
	fmt.Println(p.Zone())
	// Output: shop
}

func ExampleNew() {
	p, err := policy.New(policy.Document{
		Zone: "shop",
		Policies: []severity.Policy{{ID: "refunds", Rules: []severity.Rule{{
			ID: "small", Statement: "Small refunds are fine.", Severity: severity.Allow,
			Actions: []string{"refund"}, When: "args.amount <= 50",
		}}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Zone())
	// Output: shop
}

func ExampleFaults() {
	_, err := policy.Parse([]byte(`zone: shop
facts: {order: {type: map}}
policies:
  - id: refunds
    rules:
      - id: shipped
        statement: Shipped orders are not refunded.
        severity: hard_blok
        when: facts.ordre.shipped
`))
	fmt.Println(err)
	// Output:
	// policy:8:19: rule "shipped" of policy "refunds": unknown severity "hard_blok"; did you mean "hard_block"?
	//     severity: hard_blok
	//               ^
	// policy:9:15: rule "shipped" of policy "refunds": the fact "ordre" is not declared under facts; did you mean "order"?
	//     when: facts.ordre.shipped
	//           ^
}
