package sqlstore

import (
	"context"
	"database/sql"
	"fmt"
	"reflect"
)

// unnamedMode returns the argument that makes pgx use no named prepared
// statement, or nil if the driver is another or is already set that way. A
// pooler in transaction mode would look for such a statement on the wrong
// server connection. It goes by reflection, so that no driver is linked.
func unnamedMode(ctx context.Context, db *sql.DB) (mode any, err error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	err = conn.Raw(func(driverConn any) error {
		config := result(result(reflect.ValueOf(driverConn).MethodByName("Conn")).MethodByName("Config"))
		if config.Kind() != reflect.Pointer || config.Elem().Kind() != reflect.Struct {
			return nil
		}
		set := config.Elem().FieldByName("DefaultQueryExecMode")
		if !set.CanInt() || fmt.Sprint(set) != "cache statement" && fmt.Sprint(set) != "describe exec" {
			return nil
		}
		const cacheDescribe = 2
		mode = reflect.ValueOf(cacheDescribe).Convert(set.Type()).Interface()
		return nil
	})
	return mode, err
}

// result calls a method that takes nothing and returns one thing. For any
// other, it returns a value that has no methods.
func result(method reflect.Value) reflect.Value {
	if !method.IsValid() || method.Type().NumIn() != 0 || method.Type().NumOut() != 1 {
		return reflect.ValueOf(0)
	}
	return method.Call(nil)[0]
}
