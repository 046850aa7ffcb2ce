package observe

// packageManagers publish to registries. What they remove is a local dependency.
var packageManagers = map[string]*service{
	"npm pnpm yarn bun": {
		system: registry, reading: byScript, groups: "run run-script",
		harmless: "run|run-script .",
		publish:  "publish; npm|changeset|lerna publish; workspace * publish",
		destroy:  "unpublish|deprecate; dist-tag|owner rm|remove; token revoke", reveal: "token create; config get *_authToken",
	},
	"composer deno":                     {system: registry, reading: byScript, groups: "run run-script task"},
	"cargo":                             {system: registry, reading: byTable, dryRun: "-n", harmless: "yank --undo", publish: "publish; release -x|--execute", destroy: "yank; sqlx database drop|reset"},
	"gem":                               {system: registry, reading: byTable, publish: "push", destroy: "yank"},
	"goreleaser":                        {system: registry, reading: byTable, dryRun: "--snapshot --skip-publish", publish: "release"},
	"semantic-release np release-it":    {system: registry, dryRun: "-d", publish: always},
	"twine":                             {system: registry, reading: byTable, publish: "upload"},
	"uv poetry pdm hatch flit rye pixi": {system: registry, reading: byTable, publish: "publish"},
	"dotnet nuget": {
		system: registry, reading: byTable, publish: "push; nuget push", destroy: "delete; nuget delete; ef database drop; ef database update 0",
	},
	"mvn mvnw gradle gradlew sbt": {
		system: registry, reading: byTable, dryRun: "-m", harmless: "... publishToMavenLocal|publishLocal|publishM2",
		publish: "... deploy|release:perform|publish*", destroy: "... flyway:clean|flywayClean|liquibase:dropAll",
	},
	"pod":          {system: registry, reading: byTable, publish: "trunk|repo push", destroy: "trunk delete"},
	"dart flutter": {system: registry, reading: byTable, dryRun: "-n", publish: "pub publish"},
	// These change only this machine's tools and settings, or take names and text.
	"pip pipx pipenv conda mamba micromamba bundle go rustup nvm fnm volta pyenv rbenv asdf mise sdk corepack cabal stack opam " +
		"luarocks swift vcpkg pre-commit husky lefthook ccache sccache watchman bazel nx turbo ng expo code playwright ollama tmux " +
		"direnv meson coverage jupyter stow adb xcrun jj godoc pydoc ri ffmpeg magick xmlstarlet dasel sd xdotool defaults gsettings ip " +
		"stern kubectx kubens": {
		reading: byTable,
	},
}

// machines keep disks, services, accounts and backups.
var machines = map[string]*service{
	"pvremove vgremove lvremove lvreduce blkdiscard": {system: disk, dryRun: "-t --test", destroy: always},
	"fdisk sfdisk gdisk cfdisk":                      {system: disk, reading: byTable, harmless: "-l|-d|-s|-J|--list|--dump|--json", overwrite: "/dev/*"},
	"sgdisk":                                         {system: disk, reading: byTable, destroy: "-Z|-z|-o|-d|--zap|--zap-all|--clear|--delete"},
	"parted":                                         {system: disk, reading: byTable, destroy: "... rm|mklabel|mktable", overwrite: "... mkpart|resizepart"},
	"mdadm": {
		system: disk, reading: byTable,
		destroy: "--zero-superblock|--remove|-r|--fail", overwrite: "--create|-C|--grow", stop: "--stop|-S",
	},
	"cryptsetup":       {system: disk, reading: byTable, destroy: "luksFormat|erase|luksErase|luksKillSlot|luksRemoveKey"},
	"diskutil":         {system: disk, destroy: "zeroDisk|randomDisk|partitionDisk|reformat"},
	"zfs zpool":        {system: disk, dryRun: "-n", harmless: "clear", destroy: "labelclear", overwrite: "rollback; create -f; receive|recv -F"},
	"btrfs":            {system: disk, overwrite: "check --repair"},
	"nvme":             {system: disk, destroy: "format|sanitize"},
	"hdparm badblocks": {system: disk, reading: byTable, destroy: "--security-erase|--security-erase-enhanced|-w"},
	"dmsetup":          {system: disk},

	"reboot shutdown poweroff halt": {system: machine, reading: byTable, harmless: "-c|-k", stop: always},
	"systemctl": {
		system: machine, reading: byTable, harmless: "--user", stop: "stop|kill|disable|mask|poweroff|reboot|halt|isolate|rescue|emergency",
	},
	"service rc-service":       {system: machine, reading: byTable, stop: "* stop"},
	"nginx":                    {system: machine, reading: byTable, stop: "-s=stop|quit"},
	"userdel groupdel deluser": {system: machine, destroy: always},
	"crontab":                  {system: machine, reading: byTable, destroy: "-r"},
	"iptables ip6tables":       {system: machine, reading: byTable, destroy: "-F|-X|--flush"},
	"ufw":                      {system: machine, stop: "disable"},
	"apt apt-get yum dnf apk zypper brew snap": {
		system: machine, reading: byTable, dryRun: "-s --just-print", destroy: "remove|purge|erase|uninstall|del",
	},
	"sftp ftp": {system: machine, reading: byTable, language: verbLines},

	"borg":         {system: backup, dryRun: "-n", destroy: "compact|recreate"},
	"restic kopia": {system: backup, dryRun: "-n", values: "-r --repo"},
	"pgbackrest":   {system: backup, destroy: "expire", overwrite: "restore"},
	"tarsnap":      {system: backup, destroy: "-d"},
	"velero":       {system: backup, values: kubernetesValues, groups: "backup restore"},
}

// credentialTools keep secrets, and print them when asked.
var credentialTools = map[string]*service{
	"vault bao": {
		system: credentials, destroy: "secrets|auth|audit disable", stop: "operator seal", overwrite: "kv rollback",
		harmless: "read sys/*", reveal: "read; kv get; token create",
	},
	"op":                             {system: credentials, values: "--vault", reveal: "read; item get --format=json|--otp"},
	"doppler infisical":              {system: credentials, values: "-p -c --config --env", harmless: "--only-names", reveal: "secrets .; export"},
	"bw lpass":                       {system: credentials, reveal: "get item|notes|totp; list items; export; show"},
	"pass gopass":                    {system: credentials, harmless: "-c|--clip", reveal: "show; */* ."},
	"security":                       {system: credentials, reveal: "find-*-password -w|-g; dump-keychain -d"},
	"secret-tool":                    {system: credentials, reveal: "lookup|search"},
	"keyring conjur chamber berglas": {system: credentials, reveal: "get|read|access|export|env; variable get"},
	"sops":                           {system: credentials, reading: byTable, harmless: "-i|--in-place|--output", reveal: "-d|--decrypt; decrypt"},
	"ansible-vault":                  {system: credentials, reading: byTable, reveal: "view"},
	"gpg":                            {system: credentials, harmless: "-o|--output", reveal: "--export-secret-keys|--export-secret-key|--export-secret-subkeys"},
}
