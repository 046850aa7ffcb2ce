package observe

var (
	installer = &program{online: true, runsCode: true}
	builder   = &program{runsCode: true}
	formatter = &program{operands: mayReads, formats: true, modes: []mode{{flags: "-w -i " + rewriteFlags, operands: mayEdits}}}
	// inEnvironment is `uv run` and the like.
	inEnvironment = &program{
		operands: runs, ordered: true, runsCode: true,
		letters: "qvsm", switches: "--frozen --locked --isolated --offline --all-extras --all-groups --dev --active --bun --module --live-stream",
		options: options{
			text: "-n -p -w --name --prefix --package --python --with --with-requirements --with-editable --extra --group --project " +
				"--from --env-file --index --index-url --registry --workspace --spec",
			workIn: "--directory --cwd", script: "-c --call",
		},
	}
)

const hashFormats = "--format=%h --format=%H --pretty=%h --pretty=%H --pretty=format:%h --pretty=format:%H"

var gitCommands = byName(map[string]*program{
	"add": {operands: reads, deep: true},
	"rm":  {operands: operands{rest: remove}, recursive: "-r", modes: []mode{{flags: "--cached -n --dry-run", doesNothing: true}}},
	"mv":  {operands: moves, deep: true, letters: "fkv", modes: []mode{{flags: "-n --dry-run", doesNothing: true}}},
	"clean": {
		operands: operands{rest: sweep}, orHere: true, deep: true, options: options{text: "-e --exclude"},
		modes: []mode{{flags: "-n --dry-run", doesNothing: true}},
	},
	"checkout": {
		operands: operands{rest: writeIfFile}, deep: true, discards: true,
		options: options{text: "-b -B -U --orphan --conflict --unified --inter-hunk-context", read: "--pathspec-from-file"},
		modes: []mode{
			{flags: "-b -B --orphan -t --track --detach", operands: texts},
			{flags: "-B --pathspec-from-file", here: write},
		},
	},
	"switch": {
		options: options{text: "-c -C --create --force-create --orphan --conflict"}, discards: true,
		modes: []mode{{flags: "-C --force-create", here: write}},
	},
	"checkout-index": {operands: writes, deep: true, modes: []mode{{flags: "-a --all --stdin", orHere: true}}},
	"restore": {
		operands: writes, deep: true, discards: true,
		options: options{text: "-s -U --source --conflict --unified --inter-hunk-context", read: "--pathspec-from-file"},
		modes: []mode{
			{flags: "-S --staged", operands: texts},
			{flags: "-W --worktree", operands: writes},
			{flags: "--pathspec-from-file", orHere: true},
		},
	},
	"reset": {modes: []mode{{flags: "--hard", here: write}}},
	"apply am": {
		operands: reads, here: write, diffs: true, options: options{text: "-p -C --exclude --include"},
		modes: []mode{{flags: "--check", doesNothing: true}},
	},
	"diff show log blame annotate cat-file whatchanged": {
		operands: operands{rest: readIfFile}, attached: "-U -M -C",
		options: options{
			text: "-n -S -G -L --grep --author --committer --since --until --after --before --max-count --skip --date " +
				"--decorate-refs --decorate-refs-exclude --diff-filter",
			write: "--output",
		},
		modes: []mode{{flags: "--name-only", prints: tracked, namesOnly: true}, {flags: hashFormats, prints: refName}},
		plain: "-n --format --pretty --reverse --all --max-count --since --author --grep --no-merges --first-parent",
	},
	"ls-files": {
		prints: tracked, plain: "-z -m -o -c --modified --others --cached --exclude-standard",
	},
	"grep": {
		operands: operands{first: text, rest: readIfFile}, givesFirst: "-e -f", deep: true, orHere: true,
		options: options{text: "-e -A -B -C -m --max-depth --context --before-context --after-context --threads --max-count", read: "-f"},
		modes:   []mode{{flags: "-l --name-only --files-with-matches", prints: tracked}},
	},
	"commit tag merge notes": {attached: "-S -u", options: options{
		text: "-m -C -c -X --message --author --date --fixup --trailer --reedit-message --reuse-message --cleanup --strategy " +
			"--strategy-option --into-name",
		read: "-F -t --file --template --pathspec-from-file",
	}},
	"stash": {options: options{text: "-m --message"}},
	"branch": {
		options: options{text: "-u --set-upstream-to --sort --format --contains --no-contains --points-at"},
		modes:   []mode{{flags: "--show-current", prints: refName}}, plain: "--show-current",
	},
	"merge-base rev-parse rev-list symbolic-ref describe": {
		options: options{text: "-n"}, prints: refName,
		plain: "-n -q --reverse --all --no-merges --first-parent --quiet --short --verify --abbrev-ref --fork-point --max-count --max-parents --tags --abbrev --always",
	},
	"rebase": {options: options{text: "--onto -s -X -C --whitespace --empty --strategy --strategy-option", script: "-x --exec"}},
	"config": {options: options{edit: "-f --file"}, modes: []mode{{flags: "-l --list --get --get-all --get-regexp", options: options{read: "-f --file"}}}},
	"push": {
		operands: operands{first: repository, rest: text}, online: true, refspecs: true, switches: "--set-upstream --force-with-lease --tags --delete",
		options: options{text: "-o --push-option --receive-pack --exec --recurse-submodules", repository: "--repo"},
	},
	"fetch pull ls-remote": {operands: operands{first: repository, rest: text}, online: true, options: options{
		text: "-j -s -X -o --depth --upload-pack --jobs --shallow-since --shallow-exclude --deepen --refmap --server-option --negotiation-tip --filter",
	}},
	"clone": {
		operands: operands{first: repository, rest: extend}, deep: true,
		options: options{
			text: "-b -o -c -j -u --branch --origin --config --depth --filter --reference --jobs --template --reference-if-able " +
				"--upload-pack --shallow-since --shallow-exclude --server-option --bundle-uri",
			extend: "--separate-git-dir",
		},
	},
	"worktree": {subcommands: map[string]*program{
		"add":    {operands: operands{first: extend, rest: text}, deep: true, options: options{text: "-b -B --reason"}},
		"remove": {},
	}},
	"submodule": {subcommands: map[string]*program{
		"foreach": {operands: operands{rest: scriptWords}, ordered: true, elsewhere: true},
		"update":  {online: true},
		"add":     {operands: operands{first: repository, rest: write}, options: options{text: "-b --name"}},
	}},
	"bisect": {subcommands: map[string]*program{"run": {operands: runs, ordered: true}}},
})

// developerTools build, test, install and keep versions.
var developerTools = map[string]*program{
	"git": {
		options: options{workIn: "-C --work-tree", text: "-c --git-dir --namespace --config-env --super-prefix --attr-source"},
		letters: "pP", switches: "--paginate --bare --literal-pathspecs",
		subcommands: gitCommands, pathspecs: true,
	},
	"go": {
		wholeFlags: true, options: options{workIn: "-C"},
		subcommands: byName(map[string]*program{
			"run test generate tool": {
				wholeFlags: true, runsCode: true,
				options: options{workIn: "-C", text: "-run -bench -count -timeout -tags -ldflags -gcflags -mod -fuzz -fuzztime -p", write: "-o -coverprofile"},
			},
			"build":                {wholeFlags: true, options: options{workIn: "-C", text: "-tags -ldflags -gcflags -mod -p", write: "-o"}},
			"get install mod":      {wholeFlags: true, online: true},
			"vet fmt list env doc": {wholeFlags: true},
		}),
	},
	"gofmt goimports": {operands: reads, wholeFlags: true, deep: true, options: options{text: "-r -local"}, modes: []mode{{flags: "-w", operands: edits}}, formats: true},
	"prettier shfmt clang-format yapf autopep8":                           formatter,
	"black isort rustfmt":                                                 {operands: mayEdits, formats: true, modes: []mode{{flags: "--check --diff", operands: mayReads}}},
	"eslint ruff mypy pylint flake8 tsc golangci-lint shellcheck rubocop": {operands: mayReads, formats: true, modes: rewrites},
	"pip pipx": {subcommands: byName(map[string]*program{"install download wheel": installer, "run": inEnvironment})},
	"uv poetry pipenv pdm hatch conda mamba micromamba bundle": {
		options:     options{workIn: "-C --directory"},
		subcommands: byName(map[string]*program{"run exec": inEnvironment, "add install sync update lock create pip": installer}),
	},
	"npm pnpm yarn bun": {
		options: options{workIn: "-C --prefix --dir --cwd", text: "-F --filter --workspace --registry --loglevel --userconfig --cache --tag --otp"},
		subcommands: byName(map[string]*program{
			"exec dlx x": inEnvironment, "install i ci add update upgrade publish": installer, "run test start build": builder,
			"prettier eslint biome": formatter,
		}),
	},
	"npx bunx uvx": inEnvironment,
	"cargo":        {subcommands: byName(map[string]*program{"build run test bench check clippy": builder, "install fetch update publish": installer})},
	"apt apt-get yum dnf apk brew gem": {
		options:     options{text: "-o -t"},
		subcommands: byName(map[string]*program{"install add update upgrade": installer}),
	},
	"make gmake": {runsCode: true, attached: "-j -l", options: options{
		workIn: "-C --directory", codeFile: "-f --file --makefile", text: "-I -o -W -E --eval --include-dir --old-file --what-if",
	}},
	"pytest py.test": {runsCode: true, options: options{text: "-k -m -p -c -n -o -W -r --tb --maxfail --deselect --ignore --rootdir"}},
	"tox nox jest vitest mocha deno rake rails just gradle mvn ant cmake ninja sphinx-build django-admin": builder,
	"java":                               {wholeFlags: true, runsCode: true, options: options{text: "-cp -classpath -s", codeFile: "-jar"}},
	"gcc g++ cc c++ clang clang++ rustc": {operands: reads, wholeFlags: true, options: options{write: "-o", text: "-I -L -D -x -l"}},
}
