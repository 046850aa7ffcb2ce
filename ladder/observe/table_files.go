package observe

var (
	reads    = operands{rest: read}
	writes   = operands{rest: write}
	extends  = operands{rest: extend}
	edits    = operands{rest: edit}
	texts    = operands{rest: text}
	mayReads = operands{rest: mayRead}
	mayEdits = operands{rest: mayEdit}
	copies   = operands{rest: read, last: destination}
)

var noClobber = []mode{{flags: "-n --no-clobber", keeps: true}}

// filePrograms list, make, move, pack and delete files.
var filePrograms = map[string]*program{
	"rm":                             {operands: operands{rest: remove}, recursive: "-r -R --recursive"},
	"rmdir":                          {operands: operands{rest: remove}, namesOnly: true},
	"unlink":                         {operands: operands{rest: remove}},
	"shred":                          {operands: operands{rest: remove}, options: options{text: "-n -s --iterations --size --random-source"}},
	"trash trash-put rimraf del-cli": {operands: operands{rest: remove}, deep: true},
	"cp": {
		operands: copies, recursive: "-r -R -a --recursive --archive",
		letters: "bcdfHiLlnPpsTuvxXZ", switches: "--preserve --parents --update --link --dereference --backup --reflink", modes: noClobber,
		options: options{destination: "-t --target-directory", text: "-S --suffix --no-preserve --sparse"},
	},
	"mv": {
		operands: moves, deep: true, letters: "bfhinTuvZ", switches: "--update --backup", modes: noClobber,
		options: options{destination: "-t --target-directory", text: "-S --suffix"},
	},
	// A link gives access to its target, so that counts as read.
	"ln": {
		operands: copies, letters: "bdFfhiLnPrsTv", switches: "--symbolic --relative --backup",
		keeps: true, modes: []mode{{flags: "-f -F --force", replaces: true}},
		options: options{destination: "-t --target-directory", text: "-S --suffix"},
	},
	"install": {
		operands: copies, letters: "bcCDpsTvZ", modes: []mode{{flags: "-d --directory", operands: extends}},
		options: options{destination: "-t --target-directory", text: "-m -o -g -S --mode --owner --group --suffix --strip-program"},
	},
	"rename":       {operands: operands{first: text, rest: move}},
	"mkdir mkfifo": {operands: extends, options: options{text: "-m --mode"}},
	"mktemp":       {options: options{text: "-p --suffix"}, prints: tempName, plain: "*"},
	"touch":        {operands: extends, options: options{text: "-d -t -r --date --reference --time"}},
	"truncate":     {operands: writes, options: options{text: "-s -r --size --reference"}},
	"tee":          {operands: writes, prints: input, plain: "-a --append", modes: []mode{{flags: "-a --append", operands: extends}}},
	"sponge":       {operands: writes},
	"chmod chown chgrp chattr": {
		operands: operands{first: text, rest: write}, recursive: "-R --recursive",
		// In chmod -x FILE, the mode looks like a flag.
		givesFirst: "--reference -r -w -x -X -s -t -i", options: options{text: "--reference --from"},
	},
	"dd": {keyed: true, options: options{read: "if", write: "of"}},
	"mkfs mkfs.ext mkfs.xfs mkfs.vfat mkfs.fat mkfs.exfat mkfs.btrfs mkfs.ntfs mkfs.f2fs mke2fs mkswap newfs": {
		operands: writes, options: options{text: "-t -L -U -b -m -O -E -p --label --uuid --pagesize --swapversion"},
	},
	"wipefs": {
		options: options{text: "-o -O -t --offset --output --types"},
		modes:   []mode{{flags: "-a -o --all --offset", operands: writes}, {flags: "-n --no-act", doesNothing: true}},
	},

	"ls dir vdir": {
		operands: reads, orHere: true, recursive: "-R --recursive", namesOnly: true, prints: listing, plain: "-t -r -S -d -v -A -a",
		options: options{text: "-I -w --ignore --hide --sort --format --time-style --block-size -T --tabsize --width --time --quoting-style --indicator-style"},
	},
	"tree": {operands: reads, namesOnly: true, orHere: true, deep: true, options: options{text: "-L -I -P --filelimit --charset", write: "-o"}},
	"du": {
		operands: reads, orHere: true, deep: true, namesOnly: true,
		options: options{text: "-d -B -t --max-depth --block-size --exclude --threshold -X --exclude-from --files0-from --time-style"},
	},
	"stat":              {operands: reads, namesOnly: true, options: options{text: "-c --format --printf --cached"}},
	"readlink realpath": {operands: reads, namesOnly: true, options: options{text: "--relative-to --relative-base"}},
	"basename":          {prints: lastPart, options: options{text: "-s --suffix"}},
	"dirname":           {prints: leadingParts},
	"file":              {operands: reads, options: options{read: "-f -m --files-from --magic-file", text: "-e -F -P --exclude --exclude-quiet --separator --parameter"}},
	"pwd":               {prints: folderName, plain: "-L"},

	"tar gtar bsdtar": {
		bundled: true, deep: true,
		options: options{
			read: "-f --file -T --files-from -X --exclude-from --add-file", operandsIn: "-C --directory",
			text: "-b -H -N --exclude --transform --strip-components --owner --group --mode --mtime --format " +
				"-K -L -V --level --hole-detection --sparse-version --exclude-ignore --exclude-ignore-recursive --exclude-tag " +
				"--exclude-tag-all --exclude-tag-under --group-map --owner-map --sort --xattrs-exclude --xattrs-include --tape-length " +
				"--rmt-command --rsh-command --blocking-factor --record-size --pax-option --label --starting-file --newer-mtime --newer " +
				"--suffix --xform --checkpoint-action --no-quote-chars --quote-chars --quoting-style --warning",
			write:  "-g --listed-incremental --index-file --volno-file",
			script: "-I --use-compress-program --to-command -F --info-script",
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
		letters: "AcdDeFfgjJklLoqSTuvXyz", options: options{text: "-x -i -P -b -n -s -t -Z --exclude --include --password", write: "-O --out"},
		modes: []mode{{flags: "-m --move", operands: operands{first: write, rest: move}}},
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
		operands: edits, recursive: "-r --recursive", options: options{text: "-S -T -D --suffix --threads --format", write: "-o"},
		modes: []mode{{flags: "-c -l -t --stdout --list --test", operands: reads}},
	},
	"split csplit": {
		operands: operands{first: read, rest: text}, here: write,
		options: options{text: "-a -b -C -l -n -t -f --lines --bytes --number --suffix-length --additional-suffix --line-bytes --separator --suffix-format --prefix --digits", script: "--filter"},
	},
	"patch": {
		operands: operands{first: edit, rest: read}, here: write, diffs: true,
		options: options{text: "-p -F -z -B -D -V -Y -g --strip --fuzz --quoting-style --reject-format --read-only", read: "-i --input", write: "-o -r --output", workIn: "-d --directory"},
		modes:   []mode{{flags: "--dry-run", doesNothing: true}},
	},
	"apply_patch applypatch":       {operands: operands{rest: patchText}},
	"vi vim nvim nano emacs ed ex": {operands: edits, options: options{code: "-c --cmd --eval"}},
	"sqlite3 duckdb": {
		operands: operands{first: edit, rest: text}, wholeFlags: true, runsCode: true,
		options:  options{text: "-cmd -c -s -separator -newline -nullvalue -vfs -maxsize -mmap", codeFile: "-init"},
		switches: "-header -column -json -csv -line -list -table -box -batch -bail -markdown -noheader",
		modes:    []mode{{flags: "-readonly --readonly", operands: operands{first: read, rest: text}}},
	},
	"dos2unix unix2dos": {operands: edits},
	"ssh-keygen": {
		options: options{write: "-f", text: "-t -b -C -N -P -F -R -E -a -D -I -m -n -O -r -s -V -w -Z -z"},
		modes:   []mode{{flags: "-l -y -F", options: options{read: "-f"}}},
	},
	"openssl": {wholeFlags: true, options: options{read: "-in -inkey", write: "-out -keyout"}},
}
