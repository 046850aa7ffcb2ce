package observe

var (
	runs      = operands{rest: command}
	runsAfter = operands{first: text, rest: command}
	runsFile  = operands{first: codeFile, rest: text}
)

// runners are shells, interpreters, and programs that run another command.
var runners = map[string]*program{
	"sh bash dash zsh ksh ash mksh": {
		operands: runsFile, ordered: true, shell: true, wrapper: true,
		options: options{text: "-o -O +o +O", codeFile: "--rcfile --init-file"},
		modes: []mode{
			{flags: "-s", operands: texts},
			{flags: "-c", operands: operands{first: script, rest: text}},
			{flags: "--version --help", doesNothing: true},
		},
	},
	"source .": {operands: runsFile, ordered: true, shell: true, wrapper: true, inShell: true},
	"eval":     {operands: operands{rest: scriptWords}, ordered: true, wrapper: true, inShell: true},
	"command builtin": {
		operands: runs, ordered: true, wrapper: true, inShell: true, letters: "p",
		modes: []mode{{flags: "-v -V", doesNothing: true}},
	},
	"exec": {operands: runs, ordered: true, wrapper: true, letters: "cl", options: options{text: "-a"}},
	"env": {
		operands: runs, ordered: true, wrapper: true,
		letters: "v", switches: "--null --debug",
		options: options{text: "-u -P -a --unset --argv0", workIn: "-C --chdir", scriptWords: "-S --split-string"},
		modes: []mode{
			{flags: "-i -u --ignore-environment --unset", fresh: true},
			{flags: "-S --split-string", operands: operands{rest: scriptWords}},
		},
	},
	"nohup setsid busybox shx unbuffer chronic noglob": {operands: runs, ordered: true, wrapper: true, letters: "cfwpev", switches: "--fork --wait --ctty"},
	"nice ionice": {operands: runs, ordered: true, wrapper: true, options: options{text: "-n -c --adjustment -p -P -u --class --classdata --pid --pgid --uid"}},
	"stdbuf":      {operands: runs, ordered: true, wrapper: true, options: options{text: "-i -o -e --input --output --error"}},
	"caffeinate":  {operands: runs, ordered: true, wrapper: true, letters: "dimsu", options: options{text: "-t -w"}},
	"time":        {operands: runs, ordered: true, wrapper: true, letters: "aplqv", options: options{text: "-f --format", write: "-o --output"}},
	"timeout gtimeout": {
		operands: runsAfter, ordered: true, wrapper: true, options: options{text: "-k -s --kill-after --signal"},
		letters: "fpv", switches: "--foreground --preserve-status",
	},
	"taskset chrt": {
		operands: runsAfter, ordered: true, wrapper: true, letters: "abcdfiopr", switches: "--cpu-list",
		options: options{text: "-T -P -D --sched-runtime --sched-period --sched-deadline"},
	},
	"flock": {
		operands: runsAfter, ordered: true, wrapper: true, letters: "sxeunoF", switches: "--shared --exclusive --unlock --nonblock --close",
		options: options{text: "-w -E --timeout --wait --conflict-exit-code", script: "-c --command"},
	},
	"watch": {operands: operands{rest: scriptWords}, ordered: true, wrapper: true, letters: "bcdegptwx", options: options{text: "-n -q --interval --equexit"}},
	"xargs": {
		operands: runs, ordered: true, wrapper: true, appends: true, attached: "-i -l -e --replace",
		options: options{
			placeholder: "-I -i -J --replace", read: "-a --arg-file",
			text: "-n -P -L -s -d -E --max-args --max-procs --max-chars --delimiter --process-slot-var -R -S",
		},
		letters: "oprtx", switches: "--null --exit --open-tty",
	},
	"sudo doas pkexec": {
		operands: runs, ordered: true, fresh: true,
		letters: "ABbEHKkNnPSv", switches: "--askpass --background --preserve-env --set-home --non-interactive --stdin",
		options: options{
			text:   "-u -g -p -C -h -r -R -t -T -U --user --group --prompt --close-from --host --role --chroot --type --command-timeout --other-user",
			workIn: "-D --chdir",
		},
		modes: []mode{
			{flags: "-s -i --shell --login", operands: operands{rest: scriptWords}, shell: true},
			{flags: "-i --login", elsewhere: true},
			{flags: "-e --edit", operands: edits},
			{flags: "-l --list", doesNothing: true},
		},
	},
	"direnv": {subcommands: map[string]*program{"exec": {operands: runsAfter, ordered: true}}},
	"pssh parallel-ssh pdsh": {
		operands: operands{rest: scriptWords}, ordered: true, runsCode: true, away: machine,
		options: options{text: "-h -H -l -p -t -w -x -o -e"}, letters: "iAPv",
	},
	"sudoedit": {operands: edits},
	"su runuser": {
		shell: true, fresh: true, elsewhere: true, options: options{
			script: "-c --command --session-command", text: "-s -g -G -w --shell --group --supp-group --whitelist-environment",
		},
		modes: []mode{{flags: "-u --user", unreadable: true}},
	},
	"script": {operands: writes, options: options{
		script: "-c --command", write: "-I -O -B -T --log-in --log-out --log-io --log-timing", text: "-m -E -o --logging-format --echo --output-limit",
	}},
	"strace ltrace": {operands: runs, ordered: true, letters: "cCdDfFiknqrtTvwxyzZ", options: options{
		text: "-e -p -s -u -a -b -E -I -O -P -S -U -X --env --attach --user --trace --trace-path --columns --string-limit --inject " +
			"--fault --signal --status --abbrev --verbose --raw --read --write --detach-on --interruptible",
		write: "-o --output",
	}},
	"sshpass":  {operands: runs, ordered: true, options: options{text: "-p -f -d -P"}, letters: "ev"},
	"xvfb-run": {operands: runs, ordered: true, options: options{text: "-s -n -e -f -p -w --server-args --server-num"}, letters: "al"},
	// These run commands in a language, or under a root, that is not followed.
	"parallel chroot nsenter unshare fish csh tcsh": {unreadable: true, runsCode: true},
	"tmux screen at batch crontab":                  {runsCode: true},

	"python pypy": {
		operands: runsFile, ordered: true, givesFirst: "-c -m", options: options{code: "-c", text: "-W -X"},
		modes: []mode{{flags: "-V --version", doesNothing: true}},
	},
	"node nodejs tsx ts-node": {
		operands: runsFile, ordered: true, givesFirst: "-e -p --eval --print",
		options: options{code: "-e -p --eval --print", text: "-r --require --import --loader"},
		modes:   []mode{{flags: "-v --version", doesNothing: true}},
	},
	"perl ruby": {
		operands: runsFile, ordered: true, givesFirst: "-e -E", attached: "-i -F -M -m -x",
		options: options{code: "-e -E", text: "-I -r"},
		modes: []mode{
			{flags: "-n -p", operands: operands{first: codeFile, rest: read}},
			{flags: "-i", operands: operands{first: codeFile, rest: edit}},
		},
	},
	"php":                         {operands: runsFile, ordered: true, dashesAreInput: true, givesFirst: "-r", options: options{code: "-r", text: "-d -S"}},
	"lua Rscript osascript julia": {operands: runsFile, ordered: true, givesFirst: "-e", options: options{code: "-e"}},

	// The shell's own commands, for the options that take a value.
	"read":              {options: options{text: "-a -d -i -n -N -p -t -u"}},
	"mapfile readarray": {options: options{text: "-d -n -O -s -u -c", script: "-C"}},
	"set":               {options: options{text: "-o"}},
}
