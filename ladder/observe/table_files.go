package observe

var (
	reads    = operands{rest: read}
	writes   = operands{rest: write}
	edits    = operands{rest: edit}
	texts    = operands{rest: text}
	mayReads = operands{rest: mayRead}
	mayEdits = operands{rest: mayEdit}
	copies   = operands{rest: read, last: destination}
)

// filePrograms list, make, move, pack and delete files.
var filePrograms = map[string]*program{
	"rm":                     {operands: operands{rest: remove}, recursive: "-r -R --recursive"},
	"rmdir unlink":           {operands: operands{rest: remove}},
	"shred":                  {operands: operands{rest: remove}, options: options{text: "-n -s --iterations --size"}},
	"trash trash-put rimraf": {operands: operands{rest: remove}, deep: true},
	"cp": {
		operands: copies, recursive: "-r -R -a --recursive --archive",
		options: options{destination: "-t --target-directory", text: "-S --suffix"},
	},
	"mv": {
		operands: operands{rest: move, last: destination}, deep: true,
		options: options{destination: "-t --target-directory", text: "-S --suffix"},
	},
	// A link gives access to its target, so that counts as read.
	"ln": {operands: copies, options: options{destination: "-t --target-directory", text: "-S --suffix"}},
	"install": {
		operands: copies, modes: []mode{{flags: "-d --directory", operands: writes}},
		options: options{destination: "-t --target-directory", text: "-m -o -g -S --mode --owner --group"},
	},
	"rename":       {operands: operands{first: text, rest: move}},
	"mkdir mkfifo": {operands: writes, options: options{text: "-m --mode"}},
	"mktemp":       {options: options{text: "-p --suffix"}, prints: tempName, plain: "-d -q -u --directory"},
	"touch":        {operands: writes, options: options{text: "-d -t -r --date --reference"}},
	"truncate":     {operands: writes, options: options{text: "-s -r --size --reference"}},
	"tee":          {operands: writes, prints: input, plain: "-a --append"},
	"sponge":       {operands: writes},
	"chmod chown chgrp chattr": {
		operands: operands{first: text, rest: write}, recursive: "-R --recursive",
		// In chmod -x FILE, the mode looks like a flag.
		givesFirst: "--reference -r -w -x -X -s -t -i",
	},
	"dd": {keyed: true, options: options{read: "if", write: "of"}},
	"mkfs mkfs.ext mkfs.xfs mkfs.vfat mkswap wipefs": {operands: writes, options: options{text: "-t -L"}},

	"ls dir vdir": {
		operands: reads, orHere: true, recursive: "-R --recursive",
		options: options{text: "-I -w --ignore --hide --sort --format --time-style --block-size"},
	},
	"tree": {operands: reads, orHere: true, deep: true, options: options{text: "-L -I -P --filelimit --charset", write: "-o"}},
	"du": {
		operands: reads, orHere: true, deep: true,
		options: options{text: "-d -B -t --max-depth --block-size --exclude --threshold"},
	},
	"stat":              {operands: reads, options: options{text: "-c --format --printf"}},
	"readlink realpath": {operands: reads},
	"file":              {operands: reads, options: options{read: "-f -m", text: "-e -F"}},
	"pwd":               {prints: folderName, plain: "-L"},

	"tar gtar bsdtar": {
		bundled: true, deep: true,
		options: options{
			read: "-f --file -T --files-from -X --exclude-from", operandsIn: "-C --directory",
			text:   "-b -H -N --exclude --transform --strip-components --owner --group --mode --mtime --format",
			script: "-I --use-compress-program --to-command",
		},
		modes: []mode{
			{flags: "-c -r -u --create --append --update", operands: reads, options: options{write: "-f --file"}},
			{flags: "--delete -A", options: options{edit: "-f --file"}},
			{flags: "--remove-files", operands: operands{rest: move}},
			{flags: "-x --extract --get", here: write},
		},
	},
	"zip": {
		operands: operands{first: write, rest: read}, recursive: "-r -R --recurse-paths",
		options: options{text: "-x -i -P -b -n"},
		modes:   []mode{{flags: "-m --move", operands: operands{first: write, rest: move}}},
	},
	"unzip": {
		operands: operands{first: read, rest: text}, here: write,
		options: options{destination: "-d", text: "-x -P"},
		modes:   []mode{{flags: "-l -p -t -v -Z", doesNothing: true}},
	},
	"cpio": {
		options: options{text: "-H -R --format", read: "-I", write: "-O", edit: "-F"},
		modes:   []mode{{flags: "-i --extract", here: write}, {flags: "-p --pass-through", operands: writes}},
	},
	"gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd compress uncompress pigz": {
		operands: edits, recursive: "-r --recursive", options: options{text: "-S -T --suffix", write: "-o"},
		modes: []mode{{flags: "-c -l -t --stdout --list --test", operands: reads}},
	},
	"split csplit": {
		operands: operands{first: read, rest: text}, here: write,
		options: options{text: "-a -b -C -l -n -t -f --lines --bytes --number --suffix-length"},
	},
	"patch": {
		operands: operands{first: edit, rest: read}, here: write, diffs: true,
		options: options{text: "-p -F -z -B -D", read: "-i --input", write: "-o -r --output", workIn: "-d --directory"},
	},
	"apply_patch applypatch":       {operands: operands{rest: patchText}},
	"vi vim nvim nano emacs ed ex": {operands: edits, options: options{code: "-c --cmd --eval"}},
	"sqlite3 duckdb":               {operands: operands{first: edit, rest: text}, wholeFlags: true, runsCode: true, options: options{text: "-cmd -separator"}},
	"dos2unix unix2dos":            {operands: edits},
	"ssh-keygen": {
		options: options{edit: "-f", text: "-t -b -C -N -P -F -R -E"},
		modes:   []mode{{flags: "-l -y -F", options: options{read: "-f"}}},
	},
	"openssl": {wholeFlags: true, options: options{read: "-in -inkey", write: "-out -keyout"}},
}
