package observe

import (
	"slices"
	"strings"

	"github.com/DataDog/go-sqllexer"

	"github.com/rungs/rungs/internal/lazyregexp"
	"github.com/rungs/rungs/record"
)

// sqlObjects are what can be dropped.
const sqlObjects = "table database schema index view materialized keyspace user role function procedure trigger sequence type " +
	"extension owned tablespace collection measurement series dictionary warehouse stage policy column partition constraint"

// statementsOf gives the words and signs of each statement, in lower case,
// without comments. Every quoted text is one "'".
func statementsOf(text string, dialect sqllexer.DBMSType, inBlock bool) [][]string {
	text = unknownText.Replace(clientCommand().ReplaceAllString(text, ";"))
	if dialect != sqllexer.DBMSMySQL { // the lexer takes a backslash for an escape in every dialect
		text = strings.ReplaceAll(text, `\`, " ")
	}
	var all [][]string
	var words []string
	lexer := sqllexer.New(text, sqllexer.WithDBMS(dialect))
	for range len(text) {
		switch token := lexer.Scan(); token.Type {
		case sqllexer.EOF, sqllexer.SPACE, sqllexer.COMMENT, sqllexer.MULTILINE_COMMENT:
		case sqllexer.DOLLAR_QUOTED_STRING, sqllexer.DOLLAR_QUOTED_FUNCTION:
			if parts := strings.SplitN(token.Value, "$", 3); len(words) > 0 && words[0] == "do" && len(parts) == 3 && !inBlock {
				all = append(all, statementsOf(blockWords().ReplaceAllString(parts[2], ";"), dialect, true)...)
			}
			words = append(words, "'")
		case sqllexer.STRING, sqllexer.INCOMPLETE_STRING, sqllexer.QUOTED_IDENT:
			words = append(words, "'")
		default:
			if token.Value == ";" {
				all, words = append(all, words), nil
			} else {
				words = append(words, strings.ToLower(token.Value))
			}
		}
	}
	return slices.DeleteFunc(append(all, words), func(words []string) bool { return len(words) == 0 })
}

// dialectOf guesses how an unknown server quotes, by the marks of MySQL.
func dialectOf(text string) sqllexer.DBMSType {
	if strings.Contains(text, "`") || strings.Contains(text, `\'`) && !strings.Contains(text, `\';`) {
		return sqllexer.DBMSMySQL
	}
	return sqllexer.DBMSPostgres
}

const unknownWord = "unknown__"

var (
	unknownText = strings.NewReplacer(hole, unknownWord, gap, unknownWord, revision, unknownWord, like, "", "\uFEFF", "")
	// A client's own commands end at the end of their line.
	clientCommand = lazyregexp.New(`(?mi)^[ \t]*([\\.][a-z].*|go\s*|/\s*)$`)
	blockWords    = lazyregexp.New(`(?i)\b(begin|then|else|loop)\b|\$\w*\$$`)
)

func sql(text string) harm      { return sqlHarm(text, dialectOf(text)) }
func postgres(text string) harm { return sqlHarm(text, sqllexer.DBMSPostgres) }
func mysql(text string) harm    { return sqlHarm(text, sqllexer.DBMSMySQL) }

// sqlHarm finds a statement that drops or empties something, or changes every row.
func sqlHarm(text string, dialect sqllexer.DBMSType) harm {
	var h harm
	for _, words := range statementsOf(text, dialect, false) {
		if what := statementHarm(words); what != "" {
			return harm{what: what, system: database}
		}
		h.unreadable = h.unreadable || words[0] == unknownWord
	}
	return h
}

func statementHarm(words []string) string {
	if len(words) > 2 && words[0] == "explain" && words[1] == "analyze" {
		words = words[2:]
	}
	switch words[0] {
	case "drop", "truncate", "remove":
		if len(words) > 1 && !among("temp temporary prepare", words[1]) {
			return record.HarmDestroy
		}
	case "alter":
		for i, w := range words[:len(words)-1] {
			if w == "truncate" || w == "drop" && !among("default not constraint identity expression foreign check", words[i+1]) {
				return record.HarmDestroy
			}
		}
	case "create", "insert":
		if start := strings.Join(words[:min(len(words), 4)], " "); among("table database schema", strings.TrimPrefix(start, "create or replace ")) ||
			strings.HasPrefix(start, "insert overwrite") {
			return record.HarmOverwrite
		}
	case "delete", "update", "with", "match":
		return rowHarm(words)
	}
	return ""
}

// rowHarm finds a DELETE or an UPDATE with no condition of its own.
func rowHarm(words []string) string {
	what, depth, level := "", 0, 0
	for i, w := range words {
		switch {
		case w == "(":
			depth++
		case w == ")" && what != "" && depth == level:
			return what
		case w == ")":
			depth--
		case words[0] == "match" && among("where {", w): // Cypher has its condition first
			return ""
		case w == "delete":
			what, level = record.HarmDestroy, depth
		case w == "update" && (i == 0 || among("( )", words[i-1])):
			what, level = record.HarmOverwrite, depth
		case depth == level && (w == "limit" || w == "where" && !isAlwaysTrue(words[i+1:]) || w == unknownWord && i > 2 && i == len(words)-1):
			what = ""
		}
	}
	return what
}

func isAlwaysTrue(condition []string) bool {
	return among("true 1 1=1 0=0", strings.Join(condition[:min(len(condition), 4)], ""))
}

// plainSQL judges text that may as well be prose, so it counts only whole, short statements.
func plainSQL(text string) harm {
	if !strings.ContainsAny(text, " \n") {
		return harm{}
	}
	for _, words := range statementsOf(text, dialectOf(text), false) {
		words = slices.DeleteFunc(words, func(w string) bool { return among("if exists cascade restart identity only . *", w) })
		if len(words) > 1 && statementHarm(words) != "" && isStatement(words, text) {
			return harm{what: statementHarm(words), system: database}
		}
	}
	return harm{}
}

func isStatement(words []string, text string) bool {
	length := len(words) - 2*strings.Count(strings.Join(words, ""), ",") // a list of names counts as one
	switch words[0] {
	case "drop":
		// Each database has objects of its own, and prose is not in capitals.
		return among(sqlObjects, words[1]) && length >= 3 && length <= 4 ||
			strings.HasPrefix(text, "DROP "+strings.ToUpper(words[1])) && (length <= 3 || strings.HasSuffix(text, ";"))
	case "remove":
		return among(sqlObjects, words[1]) && strings.Contains(text, "REMOVE")
	case "truncate":
		return words[1] == "table" && length == 3 || length == 2 && (strings.Contains(text, "TRUNCATE") || strings.Contains(text, ";"))
	case "delete":
		return words[1] == "from" && (length == 3 || slices.Contains(words, "where"))
	case "update":
		return len(words) > 4 && words[2] == "set" && words[4] == "="
	}
	return words[0] == "alter" && words[1] == "table" || words[0] == "match" && words[1] == "("
}
