# A starter policy for a coding agent. It needs the built-in Observer and the
# fact "project". Use it as it is, or include it in a policy of your own: it has
# no allow rule, and its names start with "coding", so that they leave yours free.
zone: coding-agent
default: allow
ask: {behavior: hold}

facts:
  project: {type: string} # the absolute path of the project's folder
  protected: {type: list} # optional: absolute paths that the agent must not change

let:
  # Both end in one slash, so that /app is not taken for the start of /apple.
  coding_project: (facts.project + "/").replace("//", "/")
  coding_folder: (resource + "/").replace("//", "/")
  coding_name: resource.substring(resource.lastIndexOf("/") + 1).lowerAscii()
  coding_verb: effect.operands[?0].orValue("")
  coding_object: effect.operands[?1].orValue("")

  coding_in_project: >-
    coding_project != "/" && resource.startsWith(coding_project)
  coding_in_temp: >-
    resource.matches("^(/private)?/(tmp|var/tmp|var/folders|dev/shm)/")
    && !coding_project.startsWith(coding_folder)

  coding_git: effect.program.matches("(^|/)git$")
  coding_push: coding_git && coding_verb == "push"
  coding_forced: '"-f" in effect.flags || "--force" in effect.flags'

  coding_secret: >-
    resource.startsWith("/") && (
      coding_name.matches(r"^\.env(rc)?([.-].*)?$|\.(env|pem|key|p12|pfx|jks)$|^id_(rsa|dsa|ecdsa|ed25519)")
      || coding_name.matches(r"^\.(netrc|pgpass|pypirc|git-credentials|vault-token|s3cfg|my\.cnf)$")
      || coding_name in [".npmrc", ".yarnrc.yml"] && !coding_in_project
      || resource.matches(r"/\.(ssh|gnupg|aws|config/gcloud)(/|$)|^/etc/shadow$")
      || resource.matches(r"/\.(kube/config|docker/config\.json|config/gh/hosts\.yml|(cargo|gem)/credentials(\.toml)?)$")
      || resource.matches(r"/\.(claude/\.credentials|codex/auth|gemini/oauth_creds)\.json$"))
    && !coding_name.matches(r"(^|[.-])(example|sample|template|dist|pub)(\.|$)|^(cacert|cert|fullchain)\.pem$|^known_hosts$")
    && !coding_name.matches(r"\.d\.ts$|^id_.*\.(go|py|[jt]s|rs|rb|java|c|h|cpp|md)$")
    && !resource.matches(r"/\.(ssh|aws)/config$")
  # A pattern that singles out a secret's name, as .en* does and * does not.
  # The shell's * never matches a leading dot, but that of find or a search does.
  coding_may_be_secret: >-
    effect.wildcard && (coding_name.startsWith(".") || coding_name.matches("[a-z_]{2}"))
    && ["id_rsa", "id_ed25519", "x.pem", "x.key", ".env", ".env.local", ".env.production", ".netrc"].exists(name,
      glob(coding_name, name) && (!name.startsWith(".") || coding_name.startsWith(".") || resource.contains("**")))
  coding_lists_names: >-
    effect.program in ["ls", "stat", "du", "tree", "find", "fd", "readlink", "realpath"]
    || effect.program == "rg" && "--files" in effect.flags
    || action in ["Glob", "LS", "glob", "list", "list_directory", "list_files"]

  coding_shell: effect.program.matches("(^|/)((ba|da|z|k|mk|a)?sh|eval|source|[.]|su|sudo)$")
  coding_downloaded: effect.piped_from.exists(program, program.matches("(^|/)(curl|wget|https?|xh|nc|ncat|gh|glab|aws|gsutil)$"))

  # A pattern, unless all that it deletes is empty.
  coding_pattern: effect.wildcard && !(kind == "delete" && effect.program in ["find", "rmdir"] && !effect.recursive)

  # Agents keep plans, memory and work trees beside their settings.
  coding_config: >-
    resource.contains("/.") && resource.lowerAscii().split("/.").exists(part,
      part.matches(r"^(rungs|claude|codex|gemini|cursor|cline|clinerules|opencode|config/opencode)(/|$)|^(claude|mcp)\.json$")
      && !part.matches("^(claude|codex|gemini|cursor|cline)/(plans|projects|memories|todos|tmp|worktrees)(/|$)"))
    || resource.matches(r"/opencode\.jsonc?$|^/etc/(claude-code|codex|gemini-cli)(/|$)|^/Library/Application Support/(ClaudeCode|GeminiCli)(/|$)")

policies:
  - id: coding-deletes
    rules:
      - id: coding-delete-outside
        statement: Delete or move only what is inside the project or a temporary folder.
        severity: hard_block
        derogation_allowed: true
        kinds: [delete]
        when: resource.startsWith("/") && !coding_in_project && !coding_in_temp

  - id: coding-history
    rules:
      - id: coding-force-push
        statement: A force push overwrites other people's commits. Push a new commit instead.
        severity: hard_block
        derogation_allowed: true
        kinds: [execute]
        when: coding_push && (coding_forced || "--mirror" in effect.flags) # +ref counts as --force

      - id: coding-rewrite-remote
        statement: Rewriting or deleting a remote branch needs a person's approval.
        severity: require_approval
        kinds: [execute]
        when: coding_push && effect.flags.exists(flag, flag in ["--force-with-lease", "--delete", "-d", "--prune"]) # :ref counts as --delete

      - id: coding-discard-work
        statement: This can discard work that exists nowhere else, so it needs a person's approval.
        severity: require_approval
        rows:
          - when: coding_git && coding_verb == "reset" && "--hard" in effect.flags
          - when: coding_git && coding_verb == "read-tree" && "--reset" in effect.flags
          - when: coding_git && coding_verb == "clean" && !("-n" in effect.flags || "--dry-run" in effect.flags)
          - when: coding_git && coding_verb in ["checkout", "restore", "switch"] && kind == "write"
          - when: coding_git && coding_verb in ["checkout", "switch", "checkout-index"] && (coding_forced || "--discard-changes" in effect.flags)
          - when: coding_git && coding_verb == "branch" && ("-D" in effect.flags || coding_forced)
          - when: coding_git && coding_verb == "stash" && coding_object in ["drop", "clear"]
          - when: coding_git && coding_verb == "worktree" && coding_object == "remove" && coding_forced
          - when: coding_git && coding_verb == "reflog" && coding_object in ["expire", "delete"]
          - when: coding_git && coding_verb in ["filter-branch", "filter-repo"]

      - id: coding-delete-repository
        statement: Deleting the repository, or everything in the project, needs a person's approval.
        severity: require_approval
        kinds: [delete]
        rows:
          - when: resource.matches(r"/\.git(/(objects|refs|\*+))?$") && coding_in_project
          - when: effect.wildcard && effect.recursive && glob(resource, coding_project + ".git")

  - id: coding-secrets
    rules:
      - id: coding-read-secret
        statement: Secret files are not for an agent to read, copy or commit. Ask the person for what you need.
        severity: hard_block
        derogation_allowed: true
        kinds: [read]
        when: (coding_secret || coding_may_be_secret) && !coding_lists_names

      - id: coding-change-secret
        statement: Changing or deleting a secret file needs a person's approval.
        severity: require_approval
        kinds: [write, delete]
        when: coding_secret || coding_may_be_secret

  - id: coding-downloads
    rules:
      - id: coding-run-download
        statement: Do not run a download unread. Save it to a file and read it first.
        severity: hard_block
        derogation_allowed: true
        kinds: [execute]
        rows:
          - when: effect.runs_code && coding_downloaded && coding_shell
          - when: effect.runs_code && coding_downloaded && coding_verb == "run" && coding_object in ["-", "/dev/stdin"] # uv, deno, bun
          # An interpreter with code of its own takes the download as data.
          - when: >-
              effect.runs_code && coding_downloaded
              && effect.program.matches("(^|/)(python|pypy|node|perl|ruby|php|lua)[0-9.]*$")
              && (coding_verb.matches("^(-|/dev/.*)$")
                || coding_verb == "" && !effect.flags.exists(flag, flag in ["-c", "-e", "-E", "-p", "-r", "--eval", "--print"]))

  - id: coding-configuration
    rules:
      - id: coding-change-configuration
        statement: The agents' settings and this hook's own files are for a person to change.
        severity: hard_block
        kinds: [write, delete]
        rows:
          - when: coding_config
          - when: >-
              has(facts.protected) && resource.startsWith("/") && facts.protected.exists(path,
                coding_folder.startsWith((path + "/").replace("//", "/"))
                || path.startsWith(coding_folder) && kind == "delete")

      - id: coding-may-change-configuration
        statement: This pattern may match the agents' settings or this hook's own files, so it needs a person's approval.
        severity: require_approval
        kinds: [write, delete]
        rows:
          - when: >-
              coding_pattern && resource.split("/").exists(part, part.startsWith(".")
                && [".rungs", ".claude", ".codex", ".gemini", ".cursor", ".mcp.json"].exists(name, glob(part, name)))
          - when: >-
              coding_pattern && resource.contains("**")
              && [".rungs/policy.yaml", ".claude/settings.json", ".claude/settings.local.json", ".codex/config.toml", ".codex/hooks.json"]
                .exists(name, glob(resource, coding_project + name))
          - when: coding_pattern && has(facts.protected) && facts.protected.exists(path, glob(resource + "/**", path))

      - id: coding-configure-agent
        statement: The agents' settings are for a person to change.
        severity: hard_block
        kinds: [execute]
        when: >-
          effect.program.matches("(^|/)(claude|codex|gemini)$")
          && coding_verb in ["config", "mcp", "hooks", "plugin", "extensions"] && !(coding_object in ["", "list", "get"])

      - id: coding-own-review
        statement: Answering a review or lifting a rule is for a person to do. Tell them what is waiting.
        severity: hard_block
        kinds: [execute]
        when: >-
          (effect.program.matches(r"(^|/)(rungs|(rungs-)?hook)(\.exe)?$")
            || effect.program.matches("(^|/)go$") && coding_verb in ["run", "tool"]
              && coding_object.matches(r"(^|/)(rungs|(rungs-)?hook)(/|/[^/]+\.go|@.*)?$|^\.$"))
          && effect.operands.exists(word, word in ["answer", "override", "inbox", "reviewer"]
            || word == "serve" && coding_object != ".")
