package observe

// sqlClient takes statements on its input and in some options.
func sqlClient(language func(string) harm, statements, values string) *service {
	return &service{system: database, reading: byTable, language: language, statements: statements, values: statements + " " + values}
}

// migrator is a tool whose every word for going back loses data.
var migrator = &service{system: database, destroy: "down|down-to|downgrade|rollback*|undo|redo|revert|reset|clean|fresh|drop*"}

// databases are clients, administration tools, migration tools and task runners.
var databases = map[string]*service{
	"psql pgcli": sqlClient(postgres, "-c --command", "-d -h -p -U -v -F -P -R -T --dbname --host --port --username --set --variable "+
		"--field-separator --pset --record-separator --table-attr"),
	"mysql mariadb mycli": sqlClient(mysql, "-e --execute --init-command", "-D -h -P -S -u --database --host --port --socket --user --protocol"),
	"sqlcmd":              sqlClient(sql, "-Q -q", "-S -U -P -d"),
	"cqlsh":               sqlClient(sql, "-e --execute", "-k -u -p"),
	"clickhouse-client":   sqlClient(sql, "-q --query", "-d -h -u --database"),
	"snowsql":             sqlClient(sql, "-q --query", "-a -c -d -s -u -w"),
	"usql litecli":        sqlClient(sql, "-c -e --command --execute", ""),
	"trino presto":        sqlClient(sql, "--execute", "--catalog --schema"),
	"sqlplus sqlcl":       sqlClient(sql, "", ""),
	"cypher-shell":        {system: database, reading: byTable, language: sql, statementsFrom: 1, values: "-a -u -p -d"},
	"sqlite3 duckdb":      {system: database, reading: byTable, language: sql, statements: "-cmd -c -s", statementsFrom: 2},
	"mongosh mongo":       {system: database, reading: byTable, language: mongo, statements: "--eval", values: "--eval -u -p"},
	"redis-cli valkey-cli keydb-cli": {
		system: database, reading: byTable, language: verbLines, values: "-h -p -a -n -u -s -r -i --user --pass --pattern --cacert --cert --key",
		destroy: "flushall|flushdb|del|unlink; cluster reset|forget; function flush|delete; acl deluser; ft.dropindex", stop: "shutdown",
	},
	"dropdb dropuser pg_dropcluster pg_resetwal kafka-delete-records kafka-delete-records.sh": {system: database, destroy: always},
	"pg_restore":                             {system: database, reading: byTable, harmless: "-l|--list", overwrite: "-c|--clean"},
	"mongorestore":                           {system: database, reading: byTable, overwrite: "--drop"},
	"pg_dump pg_dumpall mysqldump mongodump": {system: database, reading: byTable},
	"mysqladmin mariadb-admin":               {system: database, reading: byTable, values: "-h -u -P -S", destroy: "drop", stop: "shutdown"},
	"arangosh":                               {system: database, reading: byTable, language: mongo, statements: "--javascript.execute-string"},
	"neo4j-admin":                            {system: database, overwrite: "--overwrite-destination"},
	"hdfs hadoop":                            {system: database, destroy: "-rm|-rmr|-expunge; namenode -format"},
	"dbt":                                    {system: database, reading: byTable, overwrite: "run|build|seed --full-refresh|-f"},
	"kafka-consumer-groups kafka-consumer-groups.sh": {system: database, overwrite: "--reset-offsets --execute"},
	"pg_ctl pg_ctlcluster rabbitmqctl":               {system: database, stop: "... stop|stop_app|shutdown"},
	"hbase":                                          {system: database, language: sql},
	"nodetool":                                       {system: database, harmless: "flush"},
	"etcdctl":                                        {system: database, overwrite: "snapshot restore"},

	"prisma": {
		system: database, reading: byTable, language: sql,
		destroy: "migrate reset; db push --force-reset|--accept-data-loss",
	},
	"drizzle-kit": {system: database, destroy: "push* --force"},
	"alembic goose dbmate flyway liquibase sqitch migrate yoyo": migrator,
	"manage.py django-admin": {
		system: database, reading: byTable, destroy: "flush|reset_db|reset_schema|drop_test_database; migrate * zero",
	},
	"artisan console": {system: database, reading: byScript, destroy: "doctrine:fixtures:load"},
	"rails rake": {
		system: database, reading: byTargets,
		harmless: "destroy|d|runner|routes", overwrite: "... db:schema:load|db:structure:load",
	},
	"make gmake just task mix invoke": {reading: byTargets, dryRun: "-n --just-print --recon", publish: "hex.publish"},
}
