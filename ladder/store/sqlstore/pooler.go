package sqlstore

import (
	"context"
	"database/sql"
	"fmt"
	"reflect"
)

// A route is how pgx reaches the server. A pooler in transaction mode would look
// for a named prepared statement on the wrong server connection.
type route struct {
	// unnamed is the first argument that makes pgx name no statement. It is nil
	// if the driver is another, or is already set that way.
	unnamed any
	// direct means that no pooler is in between.
	direct bool
}

// findRoute goes by reflection, so that no driver is linked.
func findRoute(ctx context.Context, db *sql.DB) (r route, err error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return r, err
	}
	defer conn.Close()
	var announced, actual string
	err = conn.Raw(func(driverConn any) error {
		pgx := result(reflect.ValueOf(driverConn).MethodByName("Conn"))
		r.unnamed = unnamedMode(result(pgx.MethodByName("Config")))
		announced = fmt.Sprint(result(result(pgx.MethodByName("PgConn")).MethodByName("PID")))
		return nil
	})
	if err != nil || r.unnamed == nil {
		return r, err
	}
	// A pooler announces a process id of its own making, since it has to route requests to cancel.
	err = conn.QueryRowContext(ctx, `SELECT pg_backend_pid()::text`, r.unnamed).Scan(&actual)
	r.direct = announced == actual
	return r, err
}

func unnamedMode(config reflect.Value) any {
	if config.Kind() != reflect.Pointer || config.Elem().Kind() != reflect.Struct {
		return nil
	}
	set := config.Elem().FieldByName("DefaultQueryExecMode")
	if !set.CanInt() || fmt.Sprint(set) != "cache statement" && fmt.Sprint(set) != "describe exec" {
		return nil
	}
	const cacheDescribe = 2
	return reflect.ValueOf(cacheDescribe).Convert(set.Type()).Interface()
}

// result calls a method that takes nothing and returns one thing. For any
// other, it returns a value that has no methods.
func result(method reflect.Value) reflect.Value {
	if !method.IsValid() || method.Type().NumIn() != 0 || method.Type().NumOut() != 1 {
		return reflect.ValueOf(0)
	}
	return method.Call(nil)[0]
}
