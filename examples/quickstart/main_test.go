package main

func Example() {
	main()
	// Output:
	// 80 runs
	// 300 is approval_required: A lead approves refunds above 200. The action waits for a reviewer.
	// 900 is blocked: Refunds above 500 go through finance.
	// <nil> is blocked: Refunds above 500 go through finance. The rule cap cannot be judged: it lacks args.amount.
}
