package observe

const containerValues = "-a -e -h -l -m -p -u -v -w -c --add-host --annotation --attach --cap-add --cap-drop --cgroupns --cidfile --cpus " +
	"--cpu-shares --cpuset-cpus --detach-keys --device --dns --entrypoint --env --env-file --expose --gpus --group-add --health-cmd " +
	"--health-interval --health-retries --hostname --index --ip --ipc --label --link --log-driver --log-opt --memory --memory-swap " +
	"--mount --name --net --network --network-alias --pid --pids-limit --platform --publish --pull --restart --runtime --security-opt " +
	"--shm-size --stop-signal --stop-timeout --sysctl --tmpfs --ulimit --user --userns --volume --volumes-from --workdir"

// inContainer is `docker exec` and the like.
func inContainer(system, values string, throwaway bool) *program {
	return &program{
		operands: runsAfter, ordered: true, runsCode: true, away: system, throwaway: throwaway, options: options{text: values},
		letters: "ditqPT", switches: "--rm --detach --tty --stdin --privileged --init --read-only --build --service-ports --remove-orphans",
	}
}

var (
	containerExec = inContainer(container, containerValues, false)
	containerRun  = inContainer(container, containerValues, true)
	containerCopy = &program{operands: transfers, transfers: true, stores: true, letters: "aLq", options: options{text: "-c --container --retries"}}
	compose       = &program{
		options: options{
			text: "-f -p --file --project-name --profile --env-file --project-directory --ansi --parallel --progress",
		},
		subcommands: map[string]*program{"exec": containerExec, "run": containerRun, "cp": containerCopy, anyOther: builder},
	}
	podValues = "-c -f --container --filename --image --env --labels --overrides --pod-running-timeout --port --restart --target"
)

// containerPrograms run commands in containers, and copy files to and from them.
var containerPrograms = map[string]*program{
	"docker podman nerdctl finch": {
		options: options{text: "-H -c -l --host --context --config --log-level --tlscacert --tlscert --tlskey --connection --url --root"},
		letters: "Dv", switches: "--debug --tls --tlsverify --remote",
		subcommands: byName(map[string]*program{
			"exec": containerExec, "run": containerRun, "cp": containerCopy, "compose": compose, "build": builder,
			"container":       {subcommands: map[string]*program{"exec": containerExec, "run": containerRun, "cp": containerCopy}},
			"pull push login": {online: true},
			"save export":     {options: options{write: "-o --output"}},
		}),
	},
	"docker-compose podman-compose": compose,
	"kubectl oc": {
		operands: mayReads,
		subcommands: byName(map[string]*program{
			"exec rsh": inContainer(cluster, podValues, false), "run debug": inContainer(cluster, podValues, true),
			"cp": containerCopy, anyOther: client,
		}),
	},
}

const kubernetesValues = "-n --namespace --context --kube-context --kubeconfig --cluster --user --as --as-group --as-uid --server --token " +
	"--request-timeout --cache-dir --certificate-authority --client-certificate --client-key --tls-server-name --v"

// clusters are container engines, and what schedules containers and machines.
var clusters = map[string]*service{
	"docker podman nerdctl finch": {
		system: container, reading: byTable,
		destroy: "rm|rmi -f|--force|-v|--volumes|-a|--all; container|image|pod rm|remove -f|--force|-v|--volumes|-a|--all; " +
			"system|volume|image|container|network|pod prune; system|machine reset; volume|stack|service|secret|config|node|machine rm|remove; " +
			"stack down; swarm leave; compose down|rm -v|--volumes|--rmi",
		publish: "push; image|manifest|compose push; build --push; buildx build|bake --push",
	},
	"docker-compose podman-compose": {system: container, reading: byTable, destroy: "down|rm -v|--volumes|--rmi", publish: "push"},
	"kubectl oc": {
		system: cluster, values: kubernetesValues + " -o --output -l --selector",
		harmless:  "config delete-*|unset|use-context; auth; wait; label; annotate; exec|run|debug|rsh|cp; logs; krew",
		destroy:   "apply --prune",
		overwrite: "apply|replace --force",
		stop:      "drain; scale --replicas=0",
		reveal:    "get secret|secrets|secret/*|secrets/* -o=yaml|json*|go-template*|--output=yaml|json*|go-template*; config view --raw; create token; whoami -t",
	},
	"helm": {
		system: cluster, values: kubernetesValues,
		harmless: "repo; dep; template", destroy: "un", overwrite: "rollback; upgrade --force|--reset-values", publish: "push|cm-push",
	},
	"kind k3d minikube eksctl kops kubeadm k0s talosctl istioctl linkerd flux argocd argo helmfile skaffold tkn kn nomad": {
		system: cluster, values: kubernetesValues, groups: "job", stop: "job stop; stop --purge|-purge",
	},
	"crictl ctr lxc incus multipass vagrant virsh": {system: container, destroy: "undefine"},
	"skopeo crane oras regctl buildah":             {system: registry, harmless: "rm|rmi", publish: "push"},
}
