package observe

const awsValues = "--profile --region --output --query --endpoint-url --color --ca-bundle --cli-read-timeout --cli-connect-timeout"

// clouds are cloud providers, hosting platforms and the tools that provision them.
var clouds = map[string]*service{
	"aws awslocal": {
		system: cloud, values: awsValues, groups: "logs deploy backup connect",
		harmless: "configure list|set; s3 ls|presign; * untag-*|delete-tags|remove-tags*",
		destroy: "kms schedule-key-deletion|disable-key; organizations close-account|leave-organization; ec2 release-address; " +
			`route53 change-resource-record-sets --change-batch=*"DELETE"*`,
		overwrite: "secretsmanager put-secret-value|update-secret; ssm put-parameter --overwrite",
		stop:      "ec2 stop-instances; rds stop-db-*; cloudtrail stop-logging",
		reveal:    "configure get *secret*|*token; configure export-credentials; sts get-session-token|assume-role; iam create-access-key",
	},
	"gcloud": {
		system: cloud, values: "--project --account --configuration --region --zone --format --filter --impersonate-service-account",
		groups:   "run logs backup",
		harmless: "config|components; auth revoke; ... remove-labels",
		stop:     "... instances stop|reset", reveal: "secrets versions access", overwrite: "sql backups restore",
	},
	"az": {
		system: cloud, values: "-g -n -o --resource-group --name --subscription --output --query", groups: "search backup lock tag plan restore sync",
		harmless: "account clear; extension; config", stop: "vm|vmss|aks stop|deallocate",
		overwrite: "deployment ... create --mode=complete",
		reveal:    "... keys list; ... list-keys|show-connection-string; acr credential show",
	},
	"gsutil": {system: cloud, values: "-o -u -h"},
	"mc":     {system: cloud, destroy: "admin policy unset|detach"},
	"rclone": {system: cloud, dryRun: "-n", destroy: "cleanup|dedupe", reveal: "config show|dump"},
	"bq":     {system: cloud, overwrite: "load|query --replace; cp -f"},
	"oci doctl hcloud linode-cli vultr-cli scw ibmcloud openstack s3cmd s5cmd azcopy b2 azd": {system: cloud, groups: "backup"},
	"terraform tofu terragrunt": {
		system: cloud, reading: byTable, values: "-chdir -var -var-file -target -state -out",
		destroy:   "destroy; run-all|run destroy; apply -destroy; state rm; workspace delete; force-unlock",
		overwrite: "apply; run-all|run apply; state push; taint", unsure: unknownVerb,
	},
	"pulumi": {
		system: cloud, values: "-s -C --stack --cwd", harmless: "config rm; preview",
		destroy: "down", overwrite: "up|update|refresh -y|--yes|-f|--skip-preview; stack import", stop: "cancel",
	},
	"cdk cdktf sam serverless sls sst amplify copilot eb": {system: cloud},
	"heroku": {
		system: cloud, values: "-a -r --app --remote",
		destroy: "config:unset", overwrite: "pg:copy|pg:push|rollback|releases:rollback", reveal: "config .; config:get; pg:credentials:url",
	},
	"railway": {system: cloud, destroy: "down", reveal: "variables ."},
	"wrangler": {
		system: cloud, values: "-c -e --config --env", harmless: "--local", overwrite: "rollback; deployments rollback; d1 time-travel restore",
	},
	"fly flyctl vercel netlify firebase supabase neonctl pscale turso dokku cf": {
		system: cloud, values: "-a --app", destroy: "stop --no-backup", stop: "hosting:disable; scale count 0",
	},
	"ansible":    {system: machine, reading: byTable, dryRun: "-C --check", values: "-a -m -i -u -e --args", destroy: "-a=*state=absent*|rm*|--args=*state=absent*|rm*"},
	"dnscontrol": {system: cloud, overwrite: "push"},
	"nsupdate":   {system: otherSystem, reading: byTable, language: verbLines},
}

// forges keep code, and run its builds.
var forges = map[string]*service{
	"git": {
		system: checkout, reading: byTable, dryRun: "-n",
		abbreviated: "--force --hard --dry-run --delete --discard-changes --mirror --pathspec-from-file",
		forcePush:   "push -f|--force|--mirror",
		destroy:     "push -d|--delete|--prune",
		overwrite:   "push --force-with-lease",
		discard: "reset --hard; read-tree --reset; clean; checkout|switch|checkout-index -f|--force|--discard-changes; " +
			"branch -D|-f|--force; stash drop|clear; worktree remove -f|--force; reflog expire|delete; filter-branch|filter-repo; " +
			"submodule deinit -f|--force; update-ref -d; gc --prune=now|all; prune",
		reveal: "credential* fill|get",
		unsure: "push",
	},
	"hg sl": {system: checkout, reading: byTable, dryRun: "-n", forcePush: "push -f|--force", discard: "purge|strip|revert; update|up -C|--clean"},
	"gh glab": {
		system: forge, values: "-R --repo --hostname", groups: "run",
		harmless: "pr|mr|alias|extension|ext|config|cache|browse|search; auth logout; project item-*",
		publish:  "release create; gist create -p|--public; repo edit --visibility=public",
		stop:     "repo archive", overwrite: "repo sync --force", reveal: "auth status -t",
	},
	"tea circleci gitlab-runner jenkins-cli buildkite-agent drone": {system: forge, groups: "build"},

	"claude codex gemini": {
		system: agent, reading: byTable, harmless: "* .; * list|get|validate", configure: "config|mcp|hooks|plugin|extensions",
	},
	"rungs rungs-hook hook": {
		system: agent, reading: byTable, harmless: "hook settings", values: "-policy -state -store -directory -reason -by -for",
		grant: "answer|override|inbox|token|rekey|serve|hook", configure: "init -agent|--agent", unsure: unknownVerb,
	},
}
