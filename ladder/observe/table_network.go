package observe

var (
	transfers = operands{rest: source, last: destination}
	mirrors   = operands{rest: source, last: mirror}
	moves     = operands{rest: move, last: destination}
	// client is a program that talks to some service, and may send files to it.
	client = &program{online: true, operands: mayReads}
)

const storeValues = "--exclude --include --acl --storage-class --content-type --cache-control --metadata --sse --sse-kms-key-id " +
	"--expires --grants --source-region --filter --transfers --checkers --bwlimit --max-age --min-age --config --backup-dir " +
	"--include-pattern --exclude-pattern -x -j -z"

// toStore copies between this machine and a store of objects. With one of the
// deleting flags, it makes the destination a mirror.
func toStore(roles operands, deep bool, deleting string) *program {
	return &program{
		operands: roles, deep: deep, recursive: "-r -R --recursive", transfers: true, stores: true, online: true,
		options: options{text: storeValues}, letters: "cimnpPquv", switches: "--progress --only-show-errors",
		modes: []mode{
			{flags: deleting, operands: mirrors},
			{flags: "--dryrun --dry-run", doesNothing: true},
		},
	}
}

var storeCommands = byName(map[string]*program{
	"cp copy":           toStore(transfers, false, ""),
	"mv":                toStore(moves, false, ""),
	"sync rsync mirror": toStore(transfers, true, "-d --delete --delete-removed --delete-destination=true --delete-unmatched-destination-objects --remove"),
	anyOther:            client,
})

// networkPrograms connect to addresses. A key that one logs in with is not
// counted as read, since it never shows what the key holds.
var networkPrograms = map[string]*program{
	"curl": {
		operands: operands{rest: fetch},
		options: options{
			fetch:  "--url -x --proxy --preproxy --doh-url",
			write:  "-o -c -D --output --cookie-jar --dump-header --trace --trace-ascii --stderr --etag-save --libcurl --alt-svc --hsts",
			read:   "-T -K --upload-file --config --etag-compare",
			upload: "-d -F -H --data --data-binary --data-ascii --json --form --header --proxy-header",
			encode: "--data-urlencode --url-query --variable",
			workIn: "--output-dir",
			text: "-X -u -U -A -e -b -m -w -r -C -E -Y -y -z -P -Q -t --request --user --user-agent --referer --cookie --max-time " +
				"--write-out --range --continue-at --data-raw --form-string --connect-timeout --retry --retry-delay " +
				"--retry-max-time --max-redirs --limit-rate --proto --resolve --cacert --cert --key --oauth2-bearer " +
				"--proxy-user --noproxy --unix-socket --interface --max-filesize --abstract-unix-socket --aws-sigv4 --capath " +
				"--cert-type --ciphers --connect-to --create-file-mode --crlfile --curves --delegation --dns-interface --dns-ipv4-addr " +
				"--dns-ipv6-addr --dns-servers --egd-file --engine --expect100-timeout --ftp-account --ftp-alternative-to-user " +
				"--ftp-method --ftp-port --ftp-ssl-ccc-mode --happy-eyeballs-timeout-ms --hostpubmd5 --hostpubsha256 --keepalive-time " +
				"--key-type --krb --local-port --login-options --mail-auth --mail-from --mail-rcpt --netrc-file --parallel-max --pass " +
				"--pinnedpubkey --proto-default --proto-redir --proxy-cacert --proxy-capath --proxy-cert --proxy-cert-type " +
				"--proxy-ciphers --proxy-crlfile --proxy-key --proxy-key-type --proxy-pass --proxy-pinnedpubkey --proxy-service-name " +
				"--proxy-tls13-ciphers --proxy-tlsauthtype --proxy-tlspassword --proxy-tlsuser --proxy1.0 --pubkey --quote " +
				"--random-file --rate --request-target --sasl-authzid --service-name --socks4 --socks4a --socks5 " +
				"--socks5-gssapi-service --socks5-hostname --speed-limit --speed-time --telnet-option --tftp-blksize --time-cond " +
				"--tls-max --tls13-ciphers --tlsauthtype --tlspassword --tlsuser",
		},
		modes: []mode{{flags: "-O --remote-name --remote-name-all", saves: true}},
	},
	"wget": {
		operands: operands{rest: fetch}, saves: true, savesTo: "-O --output-document --spider",
		options: options{
			write: "-O -o --output-document --output-file --save-cookies --rejected-log --warc-file", extend: "-a --append-output",
			read: "-i --input-file --post-file --body-file", workIn: "-P --directory-prefix",
			text: "-t -T -U -w -l -A -R -e -Q -B -D -I -X --tries --timeout --header --user --password --user-agent --post-data --method " +
				"--execute --report-speed --base --config --retry-on-http-error --start-pos --progress --dns-timeout --connect-timeout " +
				"--read-timeout --wait --waitretry --quota --bind-address --limit-rate --restrict-file-names --prefer-family " +
				"--use-askpass --local-encoding --remote-encoding --cut-dirs --http-user --http-password --default-page --compression " +
				"--proxy-user --proxy-password --referer --load-cookies --body-data --secure-protocol --certificate --certificate-type " +
				"--private-key --private-key-type --ca-certificate --ca-directory --crl-file --pinnedpubkey --ciphers --ftp-user " +
				"--ftp-password --warc-header --warc-max-size --warc-dedup --warc-tempdir --level --accept --reject --accept-regex " +
				"--reject-regex --regex-type --domains --exclude-domains --follow-tags --ignore-tags --include-directories --exclude-directories",
		},
	},
	"ssh": {
		operands: operands{first: host, rest: scriptWords}, ordered: true, runsCode: true, shell: true, away: machine,
		options: options{text: "-B -b -c -D -e -F -I -i -l -L -m -o -O -p -P -Q -R -S -W -w", host: "-J", extend: "-E"},
		letters: "AaCfGgKkMNnqsTtVvXxYy",
	},
	"scp": {
		operands: transfers, transfers: true, recursive: "-r", letters: "ABCOpqRsTv",
		options: options{text: "-c -D -F -i -l -o -P -S -X", host: "-J"},
	},
	"rsync": {
		operands: transfers, transfers: true, recursive: "-r -a --recursive --archive",
		options: options{
			text: "-e -f -B -M -T -@ --rsh --exclude --include --filter --chmod --port --info --debug --stderr --backup-dir --suffix " +
				"--checksum-choice --block-size --rsync-path --max-delete --max-size --min-size --max-alloc --partial-dir --usermap " +
				"--groupmap --chown --timeout --contimeout --modify-window --temp-dir --compare-dest --copy-dest --link-dest " +
				"--compress-choice --compress-level --skip-compress --copy-as --address --sockopts --outbuf --remote-option " +
				"--out-format --log-file-format --password-file --bwlimit --stop-after --stop-at --protocol --iconv --checksum-seed",
			read: "--files-from --exclude-from --include-from --early-input --read-batch", extend: "--log-file", write: "--write-batch --only-write-batch",
		},
		letters: "AbcCdDEFghHiIJkKlLmNoOpPqRsStuUvWxXyz",
		switches: "--progress --partial --compress --checksum --update --inplace --stats --human-readable --itemize-changes " +
			"--numeric-ids --ignore-existing --links --perms --times --relative --backup",
		modes: []mode{
			{flags: "--delete --del --delete-after --delete-before --delete-during --delete-delay --delete-excluded --delete-missing-args", operands: mirrors},
			{flags: "--remove-source-files", operands: moves},
			{flags: "--ignore-existing", keeps: true},
			{flags: "-n --dry-run --list-only", operands: operands{rest: source}, namesOnly: true},
		},
	},
	"sftp ftp telnet nc ncat netcat": {
		operands: operands{first: host, rest: text}, options: options{text: "-i -o -p -P -s -w -q -B -D -F -J -R -S -X", code: "-e -c", read: "-b"},
	},
	"ping traceroute whois host nslookup":       {operands: operands{first: host, rest: text}, options: options{text: "-c -i -s -t -w -W -I -m"}},
	"dig socat http https xh az helm terraform": client,

	"aws":                       {operands: mayReads, subcommands: map[string]*program{"s3": {operands: mayReads, subcommands: storeCommands}, anyOther: client}},
	"gcloud":                    {operands: mayReads, subcommands: map[string]*program{"storage": {operands: mayReads, subcommands: storeCommands}, anyOther: client}},
	"gsutil azcopy s3cmd s5cmd": {operands: mayReads, letters: "mqD", subcommands: storeCommands},
	"rclone": {operands: mayReads, subcommands: byName(map[string]*program{
		"copy copyto": toStore(transfers, true, ""), "move moveto": toStore(moves, true, ""), "sync": toStore(mirrors, true, ""), anyOther: client,
	})},
	"gh": {
		online: true, operands: mayReads,
		options: options{text: "-R -t -b -X -H -q -f --repo --title --body --method --jq --json --notes --raw-field", read: "--body-file --input"},
	},
	"mysql mariadb mysqladmin mariadb-admin mysqldump": {operands: mayReads, attached: "-p"},
}
