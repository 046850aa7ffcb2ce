package observe

import "github.com/rungs/rungs/internal/lazyregexp"

// Scripts of sed and awk count as code only where they can run a command or
// open a file that the command line does not name.
var (
	sedReachesOut = lazyregexp.New(`(?m)(^|[;{}])\s*([\d$,]*|/[^/]*/)\s*([wWrR]\s|e\b)|[/|#][gpiI\d]*(e[gpiI\d]*\s*($|;)|w\s)`)
	awkReachesOut = lazyregexp.New(`system\s*\(|getline|printf?\b[^;}]*[>|]`)
)

// textPrograms read and filter text.
var textPrograms = map[string]*program{
	"echo":            {prints: arguments},
	"printf":          {ordered: true, options: options{text: "-v"}, prints: formatted},
	"cat":             {operands: reads, prints: input},
	"tac":             {operands: reads, options: options{text: "-s --separator"}},
	"expand unexpand": {operands: reads, options: options{text: "-t --tabs"}},
	"wc":              {operands: reads, options: options{read: "--files0-from"}},
	"rev zcat bzcat xzcat zstdcat zless less more bat pv sum cksum md5 md5sum sha1sum sha256sum sha512sum shasum b2sum zipinfo": {
		operands: reads,
	},
	"head tail": {
		operands: reads, options: options{text: "-n -c -s --lines --bytes --pid --sleep-interval --max-unchanged-stats"},
		prints: someLines, plain: "-n --lines",
	},
	"nl": {operands: reads, options: options{
		text: "-b -d -f -h -i -l -n -s -v -w --body-numbering --section-delimiter --footer-numbering --header-numbering " +
			"--line-increment --join-blank-lines --number-format --number-separator --starting-line-number --number-width",
	}},
	"cut":   {operands: reads, options: options{text: "-b -c -d -f --bytes --characters --delimiter --fields --output-delimiter"}},
	"paste": {operands: reads, options: options{text: "-d --delimiters"}},
	"join":  {operands: reads, options: options{text: "-1 -2 -a -e -j -o -t -v"}},
	"comm":  {operands: reads, options: options{text: "--output-delimiter"}},
	"cmp":   {operands: reads, options: options{text: "-i -n --ignore-initial --bytes"}},
	"column": {operands: reads, options: options{
		text: "-c -s -o -N -O -l -E -H -R -T -W --table-name --table-order --table-columns --table-columns-limit --table-noextreme " +
			"--table-hide --table-right --table-truncate --table-wrap --tree --tree-id --tree-parent --output-width --output-separator --separator",
	}},
	"fold fmt pr":   {operands: reads, options: options{text: "-w -l --width -p -g -D -h -N -o -W --prefix --goal --date-format --header --length --first-line-number --indent --page-width"}},
	"od":            {operands: reads, options: options{text: "-A -j -N -t --address-radix --endian --skip-bytes --read-bytes --format"}, attached: "-w"},
	"hexdump hd":    {operands: reads, options: options{text: "-e -n -s -f --format --format-file --length --skip"}},
	"xxd":           {operands: operands{first: read, rest: write}, options: options{text: "-c -g -l -s"}},
	"strings":       {operands: reads, options: options{text: "-n -t -e --bytes --radix --encoding --unicode"}},
	"base64 base32": {operands: reads, options: options{text: "-w -b --wrap", write: "-o"}},
	"iconv":         {operands: reads, options: options{text: "-f -t --from-code --to-code", write: "-o --output"}},
	"shuf": {
		operands: reads, options: options{text: "-n -i --head-count --input-range --random-source", write: "-o --output"},
		modes: []mode{{flags: "-e --echo", operands: texts}},
	},
	"sort": {
		operands: reads, options: options{
			text: "-k -t -S -T --key --field-separator --random-source --sort --batch-size --compress-program --buffer-size --temporary-directory --parallel",
			read: "--files0-from", write: "-o --output",
		},
		prints: someLines, plain: "-u -r -n -z -V -f -k -t",
	},
	"uniq": {
		operands: operands{first: read, rest: write}, options: options{text: "-f -s -w --skip-fields --skip-chars --check-chars"},
		prints: someLines, plain: "-u -d -z",
	},
	"diff colordiff sdiff diff3": {
		operands: reads, recursive: "-r --recursive",
		options: options{
			text: "-x -I -U -C -W -F -L -S -D --exclude --label --width --show-function-line --tabsize --starting-file " +
				"--ignore-matching-lines --ifdef --line-format --horizon-lines --palette",
			read: "-X --exclude-from --from-file --to-file",
		},
	},
	"grep egrep fgrep zgrep": {
		operands: operands{first: text, rest: read}, givesFirst: "-e -f --regexp --file",
		recursive: "-r -R --recursive --dereference-recursive",
		options: options{
			text: "-e -A -B -C -m -d -D --regexp --max-count --context --after-context --before-context --exclude --exclude-dir --label " +
				"--binary-files --directories --devices --group-separator",
			read: "-f --file --exclude-from", filter: "--include",
		},
		modes: []mode{
			{flags: "-r -R --recursive --dereference-recursive", orHere: true},
			{flags: "-l -L --files-with-matches --files-without-match", prints: matches},
		},
		prints: someLines, plain: "-v -i -E -F -P -w -x -z -e",
	},
	"rg ag ack rgrep": {
		operands: operands{first: text, rest: read}, givesFirst: "-e -f --regexp --file --files", deep: true, orHere: true,
		options: options{
			text: "-e -A -B -C -m -t -T -r -j -M -E -d --regexp --type --type-not --max-count --context --after-context " +
				"--before-context --replace --max-depth --max-columns --color --sort --sortr --colors --context-separator " +
				"--dfa-size-limit --encoding --engine --field-context-separator --field-match-separator --max-filesize --path-separator " +
				"--regex-size-limit --threads --type-add --type-clear --pre-glob",
			read: "-f --file --ignore-file", filter: "-g --glob --iglob", code: "--pre",
		},
		modes: []mode{{flags: "-l --files-with-matches", prints: matches}, {flags: "--files", prints: matches, namesOnly: true}},
	},
	"fd fdfind": {
		operands: operands{first: text, rest: read}, deep: true, orHere: true,
		namesOnly: true, options: options{
			text: "-e -t -d -E -S -c -j -o --extension --type --max-depth --exclude --min-depth --exact-depth --ignore-file --color " +
				"--threads --size --changed-within --changed-before --owner --path-separator --batch-size --max-results",
			workIn: "--base-directory", read: "--search-path",
		},
		modes: []mode{{flags: "-x -X --exec --exec-batch", unreadable: true}},
	},
	"sed gsed": {
		operands: operands{first: code, rest: read}, givesFirst: "-e -f --expression --file", attached: "-i",
		options: options{code: "-e --expression", codeFile: "-f --file", text: "-l --line-length"}, codeIf: sedReachesOut,
		modes: []mode{{flags: "-i --in-place", operands: operands{first: code, rest: edit}}},
	},
	"awk gawk mawk nawk": {
		operands: operands{first: code, rest: read}, givesFirst: "-e -f --source --file", assigns: true,
		options: options{code: "-e --source", codeFile: "-f --file", text: "-F -v -i --field-separator --assign"}, codeIf: awkReachesOut,
		modes: []mode{{flags: "-i", operands: operands{first: code, rest: edit}}},
	},
	"jq": {
		operands: operands{first: text, rest: read}, givesFirst: "-f --from-file", pairs: "--arg --argjson --slurpfile --rawfile",
		options: options{text: "--arg --argjson --indent -L", read: "-f --from-file --slurpfile --rawfile"},
	},
	"yq": {
		operands: operands{first: text, rest: read}, options: options{text: "-o -p -I"},
		modes: []mode{{flags: "-i --inplace", operands: operands{first: text, rest: edit}}},
	},
	"date": {
		options: options{text: "-d -s -r -v --date --set --reference --rfc-3339", read: "-f --file"}, attached: "-I",
		prints: oneName, plain: "*",
	},
	"uuidgen whoami hostname nproc uname id": {prints: oneName, plain: "*"},
}
