package observe

var (
	installer = &program{online: true, runsCode: true}
	builder   = &program{runsCode: true}
	formatter = &program{operands: mayReads, modes: []mode{{flags: "-w -i " + rewriteFlags, operands: mayEdits}}}
	// inEnvironment is `uv run` and the like.
	inEnvironment = &program{
		operands: runs, ordered: true, runsCode: true,
		options: options{
			text:   "-n -p --name --prefix --package --python --with --extra --group --project --from --env-file",
			workIn: "--directory --cwd", script: "-c --call",
		},
	}
)

var gitCommands = byName(map[string]*program{
	"add": {operands: reads, deep: true},
	"rm":  {operands: operands{rest: remove}, recursive: "-r", modes: []mode{{flags: "--cached -n --dry-run", doesNothing: true}}},
	"mv":  {operands: operands{rest: move, last: destination}, deep: true},
	"clean": {
		operands: operands{rest: sweep}, orHere: true, deep: true, options: options{text: "-e --exclude"},
		modes: []mode{{flags: "-n --dry-run", doesNothing: true}},
	},
	"checkout": {
		operands: operands{rest: writeIfFile}, deep: true, options: options{text: "-b -B --orphan", read: "--pathspec-from-file"},
		modes: []mode{
			{flags: "-b -B --orphan -t --track --detach", operands: texts},
			{flags: "-B", here: write},
			{flags: "--pathspec-from-file", orHere: true},
		},
	},
	"switch":         {options: options{text: "-c -C --create --force-create --orphan"}, modes: []mode{{flags: "-C --force-create", here: write}}},
	"checkout-index": {operands: writes, deep: true, modes: []mode{{flags: "-a --all --stdin", orHere: true}}},
	"restore": {
		operands: writes, deep: true, options: options{text: "-s --source", read: "--pathspec-from-file"},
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
		options: options{text: "-n -S -G -L --grep --author --committer --since --until --after --before --max-count --skip --date", write: "--output"},
	},
	"grep": {
		operands: operands{first: text, rest: readIfFile}, givesFirst: "-e -f", deep: true, orHere: true,
		options: options{text: "-e -A -B -C -m", read: "-f"},
	},
	"commit tag merge notes": {options: options{text: "-m -C -c -X --message --author --date --fixup --squash --trailer", read: "-F --file"}, attached: "-S -u"},
	"stash":                  {options: options{text: "-m --message"}},
	"branch": {
		options: options{text: "-u --set-upstream-to --sort --format"},
		modes:   []mode{{flags: "--show-current", prints: refName}}, plain: "--show-current",
	},
	"merge-base rev-parse rev-list symbolic-ref describe": {
		options: options{text: "-n"}, prints: refName,
		plain: "-1 -n -q --quiet --short --verify --abbrev-ref --fork-point --max-count --max-parents --tags --abbrev --always",
	},
	"rebase":               {options: options{text: "--onto -s -X", script: "-x --exec"}},
	"config":               {options: options{edit: "-f --file"}},
	"push":                 {operands: operands{first: repository, rest: text}, online: true, refspecs: true, options: options{text: "-o --push-option", repository: "--repo"}},
	"fetch pull ls-remote": {operands: operands{first: repository, rest: text}, online: true, options: options{text: "-j -s -X --depth"}},
	"clone": {
		operands: operands{first: repository, rest: write}, deep: true,
		options: options{text: "-b -o -c -j --branch --origin --config --depth --filter --reference"},
	},
	"worktree": {subcommands: map[string]*program{
		"add":    {operands: operands{first: write, rest: text}, deep: true, options: options{text: "-b -B"}},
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
		options:     options{workIn: "-C --work-tree", text: "-c --git-dir --namespace --config-env"},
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
	"gofmt goimports": {operands: reads, wholeFlags: true, deep: true, options: options{text: "-r -local"}, modes: []mode{{flags: "-w", operands: edits}}},
	"prettier shfmt clang-format yapf autopep8": formatter,
	"black isort rustfmt":                       {operands: mayEdits, modes: []mode{{flags: "--check --diff", operands: mayReads}}},
	"pip pipx":                                  {subcommands: byName(map[string]*program{"install download wheel": installer, "run": inEnvironment})},
	"uv poetry pipenv pdm hatch conda mamba micromamba bundle": {
		options:     options{workIn: "-C --directory"},
		subcommands: byName(map[string]*program{"run exec": inEnvironment, "add install sync update lock create pip": installer}),
	},
	"npm pnpm yarn bun": {
		options: options{workIn: "-C --prefix --dir --cwd", text: "--filter --workspace"},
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
	"docker podman": {
		options:     options{text: "-H --host --context"},
		subcommands: byName(map[string]*program{"run exec build compose": builder, "pull push login": {online: true}, "cp": {operands: mayReads}}),
	},
	"make gmake":     {runsCode: true, options: options{workIn: "-C --directory", codeFile: "-f --file", text: "-I -o -W"}, attached: "-j -l"},
	"pytest py.test": {runsCode: true, options: options{text: "-k -m -p -c -n -o -W -r --tb --maxfail --deselect --ignore --rootdir"}},
	"tox nox jest vitest mocha deno rake rails just gradle mvn ant cmake ninja sphinx-build django-admin": builder,
	"java":                               {wholeFlags: true, runsCode: true, options: options{text: "-cp -classpath", codeFile: "-jar"}},
	"gcc g++ cc c++ clang clang++ rustc": {operands: reads, wholeFlags: true, options: options{write: "-o", text: "-I -L -D -x -l"}},
}
