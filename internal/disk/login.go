package disk

import (
	"os"
	"os/user"
	"strconv"
)

// Login returns the id of the person who owns the process. It has a prefix,
// since a container's user may be named after its agent.
func Login() string {
	if current, err := user.Current(); err == nil {
		return "user:" + current.Username
	}
	return "user:" + strconv.Itoa(os.Getuid())
}
