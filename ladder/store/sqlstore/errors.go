package sqlstore

import (
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/rungs/rungs/ladder/store"
)

// The primary result codes of SQLite.
const sqliteBusy, sqliteLocked, sqliteReadOnly, sqliteIO, sqliteProtocol = 5, 6, 8, 10, 15

// stateOf returns PostgreSQL's code for an error, or "".
func stateOf(err error) string {
	var fromPostgres interface{ SQLState() string }
	if errors.As(err, &fromPostgres) {
		return fromPostgres.SQLState()
	}
	return ""
}

// codeOf returns SQLite's primary code for an error, or 0.
func codeOf(err error) int {
	var fromSQLite interface{ Code() int }
	if errors.As(err, &fromSQLite) {
		return fromSQLite.Code() & 0xff
	}
	return 0
}

// transient reports whether the database said that it changed nothing and that
// another attempt may succeed. A lost connection says neither: the commit may
// have been applied, and must not be applied again.
func transient(err error) bool {
	const serializationFailure, deadlockDetected, lockNotAvailable = "40001", "40P01", "55P03"
	return slices.Contains([]string{serializationFailure, deadlockDetected, lockNotAvailable}, stateOf(err)) ||
		slices.Contains([]int{sqliteBusy, sqliteLocked, sqliteProtocol}, codeOf(err))
}

// refused reports whether the database itself turned a statement down, and so
// applied none of it. A failing disk may have taken a commit all the same.
func refused(err error) bool {
	if errors.Is(err, store.ErrUnknownOutcome) || disconnected(err) {
		return false
	}
	if code := codeOf(err); code != 0 {
		return code != sqliteIO
	}
	state := stateOf(err)
	const completionUnknown, systemError, internalError = "40003", "58", "XX"
	return state != "" && state != completionUnknown && !strings.HasPrefix(state, systemError) && !strings.HasPrefix(state, internalError)
}

// disconnected reports whether a connection was ended: by the network, by a
// pooler, or by the server as it shuts down or is told to.
func disconnected(err error) bool {
	if err == nil {
		return false
	}
	const connectionException, operatorIntervention = "08", "57P"
	_, network := errors.AsType[*net.OpError](err)
	state := stateOf(err)
	return network || strings.HasPrefix(state, connectionException) || strings.HasPrefix(state, operatorIntervention) ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, net.ErrClosed) || errors.Is(err, driver.ErrBadConn)
}
