package main

import (
	"context"
	"flag"

	"github.com/rungs/rungs/internal/directory"
)

var tokenCommand = command{
	name: "token", operands: "ID", summary: "make or revoke a reviewer's token",
	help: `Token prints a new token for the reviewer ID, in place of any that they had. The
directory keeps only its hash, so it cannot be shown again. A running rungs serve
learns of the change when it is sent SIGHUP.

  rungs token -directory people.json -role finance dana`,
	define: func(flags *flag.FlagSet) runFunc {
		var roles []string
		file := flags.String("directory", "", "the JSON `file` of principals, which is made if need be (required)")
		listVar(flags, &roles, "role", "a `role` of theirs, in place of those that the file has")
		revoke := flags.Bool("revoke", false, "take their token away, and make no other")
		return func(_ context.Context, c *console, ids []string) error {
			switch {
			case *file == "" || len(ids) != 1:
				return usageError("give -directory, and one reviewer's id")
			case *revoke && roles != nil:
				return usageError("-revoke leaves the roles as they are, so it takes no -role")
			case *revoke:
				return directory.RevokeToken(*file, ids[0])
			}
			token, err := directory.NewToken(*file, ids[0], roles)
			if err == nil {
				c.say("%s", token)
			}
			return err
		}
	},
}
