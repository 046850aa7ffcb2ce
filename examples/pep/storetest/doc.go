// Package storetest holds the tests and benchmarks of package sqlstore, which
// need database drivers that the library does not import.
//
// SQLite is always tested. PostgreSQL is tested when RUNGS_POSTGRES holds the
// address of a database in which the tests may create and drop schemas;
// .ci/postgres starts one.
package storetest
