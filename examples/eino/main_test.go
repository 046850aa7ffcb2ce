package main

func Example() {
	main()
	// Output:
	// user: Please refund order A-1001.
	// tool: Refused: Refunds above 500 go through finance.
	// tool: Paid back 90 for A-1001.
}
