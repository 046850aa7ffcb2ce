package observe

import "regexp"

// Scripts of sed and awk count as code only where they can run a command or
// open a file that the command line does not name.
var (
	sedReachesOut = regexp.MustCompile(`(?m)(^|[;{}])\s*([\d$,]*|/[^/]*/)\s*([wWrR]\s|e\b)|[/|#][gpiI\d]*(e[gpiI\d]*\s*($|;)|w\s)`)
	awkReachesOut = regexp.MustCompile(`system\s*\(|getline|printf?\b[^;}]*[>|]`)
)

// textPrograms read and filter text.
var textPrograms = map[string]*program{
	"echo":   {prints: arguments},
	"printf": {ordered: true, options: options{text: "-v"}, prints: formatted},
	"cat":    {operands: reads, prints: input},
	"tac rev zcat bzcat xzcat zstdcat zless less more bat pv wc sum cksum md5 md5sum sha1sum sha256sum sha512sum shasum b2sum zipinfo expand unexpand": {
		operands: reads,
	},
	"head tail": {
		operands: reads, options: options{text: "-n -c -s --lines --bytes --pid"},
		prints: someLines, plain: "-n --lines -1 -2 -3 -5 -10 -20",
	},
	"nl":            {operands: reads, options: options{text: "-b -d -f -h -i -l -n -s -v -w"}},
	"cut":           {operands: reads, options: options{text: "-b -c -d -f --bytes --characters --delimiter --fields"}},
	"paste":         {operands: reads, options: options{text: "-d --delimiters"}},
	"join":          {operands: reads, options: options{text: "-1 -2 -a -e -j -o -t -v"}},
	"comm":          {operands: reads},
	"cmp":           {operands: reads, options: options{text: "-i -n"}},
	"column":        {operands: reads, options: options{text: "-c -s -o -N"}},
	"fold fmt pr":   {operands: reads, options: options{text: "-w -l --width"}},
	"od":            {operands: reads, options: options{text: "-A -j -N -t"}, attached: "-w"},
	"hexdump hd":    {operands: reads, options: options{text: "-e -n -s"}},
	"xxd":           {operands: operands{first: read, rest: write}, options: options{text: "-c -g -l -s"}},
	"strings":       {operands: reads, options: options{text: "-n -t -e"}},
	"base64 base32": {operands: reads, options: options{text: "-w -b --wrap", write: "-o"}},
	"iconv":         {operands: reads, options: options{text: "-f -t", write: "-o --output"}},
	"shuf": {
		operands: reads, options: options{text: "-n -i", write: "-o"},
		modes: []mode{{flags: "-e --echo", operands: texts}},
	},
	"sort": {
		operands: reads, options: options{text: "-k -t -S -T --key --field-separator", write: "-o --output"},
		prints: someLines, plain: "-u -r -n -z -V -f -k -t",
	},
	"uniq": {
		operands: operands{first: read, rest: write}, options: options{text: "-f -s -w"},
		prints: someLines, plain: "-u -d -z",
	},
	"diff colordiff sdiff diff3": {
		operands: reads, recursive: "-r --recursive",
		options: options{text: "-x -I -U -C -W -F -L --exclude --label --width", read: "-X --from-file --to-file"},
	},
	"grep egrep fgrep zgrep": {
		operands: operands{first: text, rest: read}, givesFirst: "-e -f --regexp --file",
		recursive: "-r -R --recursive --dereference-recursive",
		options: options{
			text: "-e -A -B -C -m -d -D --regexp --max-count --context --after-context --before-context --exclude --exclude-dir --label",
			read: "-f --file", filter: "--include",
		},
		modes:  []mode{{flags: "-r -R --recursive --dereference-recursive", orHere: true}},
		prints: someLines, plain: "-v -i -E -F -P -w -x -z -e",
	},
	"rg ag ack rgrep": {
		operands: operands{first: text, rest: read}, givesFirst: "-e -f --regexp --file --files", deep: true, orHere: true,
		options: options{
			text: "-e -A -B -C -m -t -T -r -j -M -E -d --regexp --type --type-not --max-count --context --after-context " +
				"--before-context --replace --max-depth --max-columns --color --sort",
			read: "-f --file", filter: "-g --glob --iglob", code: "--pre",
		},
	},
	"fd fdfind": {
		operands: operands{first: text, rest: read}, deep: true, orHere: true,
		options: options{text: "-e -t -d -E -S --extension --type --max-depth --exclude"},
		modes:   []mode{{flags: "-x -X --exec --exec-batch", unreadable: true}},
	},
	"sed gsed": {
		operands: operands{first: code, rest: read}, givesFirst: "-e -f --expression --file", attached: "-i",
		options: options{code: "-e --expression", codeFile: "-f --file", text: "-l"}, codeIf: sedReachesOut,
		modes: []mode{{flags: "-i --in-place", operands: operands{first: code, rest: edit}}},
	},
	"awk gawk mawk nawk": {
		operands: operands{first: code, rest: read}, givesFirst: "-e -f --source --file", assigns: true,
		options: options{code: "-e --source", codeFile: "-f --file", text: "-F -v -i --field-separator --assign"}, codeIf: awkReachesOut,
		modes: []mode{{flags: "-i", operands: operands{first: code, rest: edit}}},
	},
	"jq": {
		operands: operands{first: text, rest: read}, givesFirst: "-f --from-file", pairs: "--arg --argjson",
		options: options{text: "--arg --argjson --slurpfile --rawfile --indent", read: "-f --from-file"},
	},
	"yq": {
		operands: operands{first: text, rest: read}, options: options{text: "-o -p -I"},
		modes: []mode{{flags: "-i --inplace", operands: operands{first: text, rest: edit}}},
	},
	"date": {options: options{text: "-d -s -r --date", read: "-f --file"}, attached: "-I"},
}
