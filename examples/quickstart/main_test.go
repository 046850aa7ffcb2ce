package main

func Example() {
	main()
	// Output:
	// 80: paid back 80
	// 300: A lead approves refunds above 200. The action waits for a reviewer.
	// 900: Refunds above 500 go through finance.
	// <nil>: The rule cap could not be checked: it lacks args.amount.
}
