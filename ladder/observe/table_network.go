package observe

// networkPrograms connect to addresses. A key that one logs in with is not
// counted as read, since it never shows what the key holds.
var networkPrograms = map[string]*program{
	"curl": {
		operands: operands{rest: fetch},
		options: options{
			fetch:  "--url -x --proxy",
			write:  "-o -c -D --output --cookie-jar --dump-header --trace --trace-ascii --stderr",
			read:   "-T -K --upload-file --config",
			upload: "-d -F -H --data --data-binary --data-ascii --data-urlencode --json --form --header",
			workIn: "--output-dir",
			text: "-X -u -U -A -e -b -m -w -r -C -E -Y -y -z --request --user --user-agent --referer --cookie --max-time " +
				"--write-out --range --continue-at --data-raw --form-string --connect-timeout --retry --retry-delay " +
				"--retry-max-time --max-redirs --limit-rate --proto --resolve --cacert --cert --key --oauth2-bearer " +
				"--proxy-user --noproxy --unix-socket --interface --max-filesize",
		},
		modes: []mode{{flags: "-O --remote-name --remote-name-all", saves: true}},
	},
	"wget": {
		operands: operands{rest: fetch}, saves: true, savesTo: "-O --output-document --spider",
		options: options{
			write: "-O -o -a --output-document --output-file", read: "-i --input-file --post-file --body-file",
			workIn: "-P --directory-prefix",
			text:   "-t -T -U -w -l -A -R -e -Q --tries --timeout --header --user --password --user-agent --post-data --method",
		},
	},
	"ssh": {
		operands: operands{first: host, rest: text}, ordered: true, runsCode: true,
		options: options{text: "-b -c -D -e -F -i -l -L -m -o -O -p -R -S -W", host: "-J", write: "-E"},
	},
	"scp": {
		operands: operands{rest: source, last: destination}, recursive: "-r",
		options: options{text: "-c -F -i -l -o -P -S", host: "-J"},
	},
	"rsync": {
		operands: operands{rest: source, last: destination}, recursive: "-r -a --recursive --archive",
		options: options{text: "-e -f --rsh --exclude --include --filter --chmod --port", read: "--files-from --exclude-from"},
		modes: []mode{
			{flags: "--delete --del --delete-after --delete-before --delete-during --delete-excluded", operands: operands{rest: source, last: mirror}},
			{flags: "--remove-source-files", operands: operands{rest: move, last: destination}},
			{flags: "-n --dry-run", operands: operands{rest: source}},
		},
	},
	"sftp ftp telnet nc ncat netcat": {
		operands: operands{first: host, rest: text}, options: options{text: "-i -o -p -P -s -w -q", code: "-e -c", read: "-b"},
	},
	"ping traceroute whois host nslookup":                          {operands: operands{first: host, rest: text}, options: options{text: "-c -i -s -t -w -W -I -m"}},
	"dig socat http https xh aws gcloud az kubectl helm terraform": {online: true, operands: mayReads},
	"gh": {
		online: true, operands: mayReads,
		options: options{text: "-R -t -b -X -H -q --repo --title --body --method --jq --json", read: "--body-file --input"},
	},
}
