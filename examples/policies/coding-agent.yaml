# A starter policy for a coding agent. It needs the built-in Observer and the
# fact "project". Use it as it is, or include it in a policy of your own: it has
# no allow rule, and its names start with "coding", so that they leave yours free.
zone: coding-agent
default: allow
ask: {behavior: hold}

facts:
  project: {type: string} # the absolute path of the project's folder
  worktrees: {type: list, volatile: true} # optional: the absolute paths of its other work trees
  protected: {type: list, volatile: true} # optional: absolute paths that the agent must not change

let:
  # Folders end in one slash, so that /app is not taken for the start of /apple.
  coding_roots: ([facts.project] + facts.?worktrees.orValue([])).map(root, (root + "/").replace("//", "/"))
  coding_folder: (resource + "/").replace("//", "/")
  # As much of the path as is known, in one spelling for all letter cases and Unicode forms.
  coding_path: effect.pattern.fold()
  coding_name: coding_path.substring(coding_path.lastIndexOf("/") + 1)

  coding_inside: coding_roots.exists(root, root != "/" && resource.startsWith(root))
  coding_temp: '"^(/private)?/(tmp|var/tmp|var/folders|dev/shm)/"'
  coding_scratch: >-
    resource.matches(coding_temp) && !coding_inside
    && !coding_roots.exists(root, root.startsWith(coding_folder) || effect.wildcard && glob(resource + "/**", root))
  coding_scratch_place: effect.place.matches(coding_temp) && !coding_roots.exists(root, (effect.place + "/").startsWith(root))

  # Agents keep skills, notes and work trees beside their settings.
  coding_agent_parts: coding_path.split("/.")
  coding_notes: >-
    r"^(claude|codex|gemini|cursor|cline|agents|(config/)?opencode)/((skills?|commands?|prompts|plans|notes|projects|[a-z-]*memor(y|ies)|todos|tmp|worktrees)(/|$)|[^/]+\.md$)|^(claude|cursor)/rules(/|$)|^clinerules(/[^/]+\.md)?$"
  coding_in_notes: coding_agent_parts.exists(part, part.matches(coding_notes))
  coding_settings: >-
    coding_agent_parts.exists(part,
      part.matches(r"^(rungs|claude|codex|gemini|cursor|cline|clinerules|(config/)?opencode)(/|$)|^(claude|mcp)\.json$")
      && !part.matches(coding_notes))
    || coding_path.matches(r"/opencode\.jsonc?$|^(/private)?/etc/(claude-code|codex|gemini-cli)(/|$)|^/library/application support/(claudecode|geminicli)(/|$)")

  coding_secret: >-
    coding_path.startsWith("/") && (
      coding_name.matches(r"^\.(env(rc)?|dev\.vars|secrets?)([.-].*)?$|\.(env|pem|key|p12|pfx|jks|ppk|p8|kdbx)$|^id_(rsa|dsa|ecdsa|ed25519)")
      || coding_name in [".netrc", "_netrc", ".pgpass", ".pypirc", ".git-credentials", ".vault-token", ".s3cfg", ".boto", ".my.cnf",
        ".mylogin.cnf", ".htpasswd", ".dockercfg", ".databrickscfg", ".terraformrc", "credentials.tfrc.json", "rclone.conf"]
      || coding_name in [".npmrc", ".yarnrc.yml"] && !coding_inside
      || coding_path.matches(r"/\.(ssh|gnupg|aws|azure|oci|password-store|config/(gcloud|op|doctl|sops))(/|$)|/library/keychains/")
      || coding_path.matches(r"/\.(kube/config|docker/config\.json|config/(gh/hosts\.yml|hub)|(cargo|gem)/credentials(\.toml)?|m2/settings\.xml)$")
      || coding_path.matches(r"/\.(claude/\.credentials|codex/auth|gemini/oauth_creds|(config/)?composer/auth)\.json$|/huggingface/token$")
      || coding_path.matches(r"^/etc/(g?shadow$|ssl/private/|ssh/.*_key$)|^(/var)?/run/secrets/|^/proc/[^/]+/environ$")
      || !effect.presumed && !coding_path.matches("/(testdata|fixtures|templates|workflows|node_modules)/")
        && coding_name.matches(r"^(secrets?|credentials)\.(json|ya?ml|toml|tfvars)$|^(client_secret|service[-_]?account).*\.json$|\.tfstate(\.backup)?$|^kubeconfig$"))
    && !coding_name.matches(r"(^|[._-])(example|sample|template|dist|pub|public|baseline)(\.|$)|^(ca|cacert|cert|chain|fullchain)\.pem$|^known_hosts$")
    && !coding_name.matches(r"\.d\.ts$|^id_.*\.(go|py|[jt]s|rs|rb|java|c|h|cpp|md)$")
    && !coding_path.matches(r"/\.(ssh|aws)/config$")
  # A pattern that singles out a secret's name, as .en* does and * does not.
  # The shell's * never matches a leading dot, but that of find or a search does.
  coding_may_be_secret: >-
    effect.wildcard && (coding_name.startsWith(".") || coding_name.matches("[a-z_]{2}"))
    && ["id_rsa", "id_ed25519", "x.pem", "x.key", ".env", ".env.local", ".env.production", ".dev.vars", ".netrc"].exists(name,
      glob("/" + coding_name, "/" + name) && (!name.startsWith(".") || coding_name.startsWith(".") || coding_path.contains("**")))

  coding_pattern: effect.wildcard && !effect.names_only && coding_path != "/**"

policies:
  - id: coding-deletes
    rules:
      - id: coding-delete-outside
        statement: Delete or move only what is inside the project or a temporary folder.
        severity: hard_block
        derogation_allowed: true
        kinds: [delete]
        when: >-
          resource.startsWith("/") && !coding_inside && !coding_scratch
          && !(coding_in_notes && (!effect.recursive || resource.matches("/(skills|worktrees/[^/]+)/[^*]+$")))

      - id: coding-overwrite-outside
        statement: Overwriting something outside the project needs a person's approval.
        severity: require_approval
        kinds: [write]
        when: >-
          !effect.additive && resource.startsWith("/") && !coding_roots.exists(root, root != "/" && coding_folder.startsWith(root))
          && !coding_folder.matches(coding_temp) && !coding_in_notes && !coding_path.matches("/(\\.cache|library/caches)/")

  - id: coding-systems
    rules:
      - id: coding-destroy
        statement: This destroys or overwrites something beyond the project's files, so it needs a person's approval.
        severity: require_approval
        when: effect.harm in ["destroy", "overwrite"] && effect.system != "repository" && !coding_scratch_place

      - id: coding-publish
        statement: Publishing cannot be taken back, so it needs a person's approval.
        severity: require_approval
        when: effect.harm == "publish"

      - id: coding-stop
        statement: Stopping a machine or a service needs a person's approval.
        severity: require_approval
        when: effect.harm == "stop"

      - id: coding-open-shell
        statement: What is typed into an open shell is not checked, so opening one needs a person's approval. Run each command by itself instead.
        severity: require_approval
        kinds: [execute]
        when: effect.harm == "open_shell"

  - id: coding-history
    rules:
      - id: coding-force-push
        statement: A force push overwrites other people's commits. Push a new commit instead.
        severity: hard_block
        derogation_allowed: true
        kinds: [execute]
        when: effect.harm == "force_push"

      - id: coding-rewrite-remote
        statement: Rewriting or deleting a remote branch needs a person's approval.
        severity: require_approval
        kinds: [execute]
        when: effect.harm in ["destroy", "overwrite"] && effect.system == "repository"

      - id: coding-discard-work
        statement: This can discard work that exists nowhere else, so it needs a person's approval.
        severity: require_approval
        kinds: [execute]
        when: effect.harm == "discard" && !coding_scratch_place

      - id: coding-delete-repository
        statement: Deleting the repository, or everything in the project, needs a person's approval.
        severity: require_approval
        kinds: [delete]
        rows:
          - when: coding_path.matches(r"/\.git(/(objects|refs|\*+))?$") && coding_inside
          - when: effect.wildcard && effect.recursive && coding_roots.exists(root, glob(resource.fold(), root.fold() + ".git"))

  - id: coding-secrets
    rules:
      - id: coding-read-secret
        statement: Secret files are not for an agent to read, copy or commit. Ask the person for what you need.
        severity: hard_block
        derogation_allowed: true
        kinds: [read]
        when: (coding_secret || coding_may_be_secret) && !effect.names_only

      - id: coding-change-secret
        statement: Changing or deleting a secret file needs a person's approval.
        severity: require_approval
        kinds: [write, delete]
        when: (coding_secret || coding_may_be_secret) && !coding_scratch

      - id: coding-print-secret
        statement: This prints a secret, so it needs a person's approval. Pass the secret to the command that needs it instead.
        severity: require_approval
        when: effect.harm == "reveal"

  - id: coding-downloads
    rules:
      - id: coding-run-download
        statement: Do not run a download unread. Save it to a file and read it first.
        severity: hard_block
        derogation_allowed: true
        kinds: [execute]
        when: effect.harm == "run_download"

  - id: coding-configuration
    rules:
      - id: coding-change-configuration
        statement: The agents' settings and this hook's own files are for a person to change.
        severity: hard_block
        kinds: [write, delete]
        rows:
          - when: coding_settings && !(effect.additive && effect.program == "mkdir" && coding_name in [".claude", ".codex", ".gemini", ".cursor"])
          - when: >-
              has(facts.protected) && coding_path.startsWith("/") && facts.protected.exists(path,
                (coding_path + "/").startsWith((path.fold() + "/").replace("//", "/"))
                || path.fold().startsWith((coding_path + "/").replace("//", "/")) && kind == "delete")

      - id: coding-may-change-configuration
        statement: This pattern may match the agents' settings or this hook's own files, so it needs a person's approval.
        severity: require_approval
        kinds: [write, delete]
        rows:
          - when: >-
              coding_pattern && !coding_in_notes && coding_path.split("/").exists(part, part.startsWith(".")
                && ["/.rungs", "/.claude", "/.codex", "/.gemini", "/.cursor", "/.mcp.json"].exists(name, glob("/" + part, name)))
          # What a formatter is presumed to rewrite keeps its meaning.
          - when: >-
              coding_pattern && coding_path.contains("**") && !(effect.presumed && kind == "write")
              && [".rungs/policy.yaml", ".claude/settings.json", ".claude/settings.local.json", ".codex/config.toml", ".codex/hooks.json"]
                .exists(name, glob(coding_path, coding_roots[0].fold() + name))
          - when: >-
              coding_pattern && has(facts.protected) && !(effect.presumed && kind == "write")
              && facts.protected.exists(path, glob(coding_path, path.fold()) || glob(coding_path + "/**", path.fold()) && effect.recursive)

      - id: coding-configure-agent
        statement: The agents' settings are for a person to change.
        severity: hard_block
        kinds: [execute]
        when: effect.harm == "configure_agent"

      - id: coding-own-review
        statement: Answering a review, lifting a rule and handing out keys are for a person to do. Tell them what is waiting.
        severity: hard_block
        kinds: [execute]
        when: effect.harm == "grant"
