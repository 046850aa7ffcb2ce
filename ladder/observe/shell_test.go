package observe_test

import "testing"

func TestEveryCommandIsFound(t *testing.T) {
	checkCommands(t, runs, [][2]string{
		{`a && b || c; d & e`, "a; b; c; d; e"},
		{"a\r\n\r\nb\r\n", "a; b"},
		{`(a; { b; }) | c`, "a; b; c < a b"},
		{`if a; then b; elif c; then d; else e; fi`, "a; b; c; d; e"},
		{`while a; do b; done; until c; do d; done`, "a; b; c; d"},
		{`case $(a) in $(b)) c;; *) d;; esac`, "a; b; c; d"},
		{"x=$(a) y=`b`", "a; b"},
		{`[[ -n $(a) ]] && (( $(b) + 1 ))`, "a; b"},
		{`: "${x:-$(a)}"`, "a; : -? ?"},
		{`x=($(a)); y[$(b)]=1; export z=$(c)`, "a; b; c; export ?"},
		{`for ((i=$(a); i<3; i++)); do b; done`, "a; b"},
		{`a <(b) > "$(c)"`, "c; b; a /dev/fd/63 < b"},
		{`time a; ! b; coproc c`, "a; b; c < ?"},
		{"cat <<E\n$(a)\nE", "a; cat < a"},
		{`exit; a`, "exit; a"},
		{`f() { a "$1"; }; f x`, "a x; f x"},
		{`f() { git "$@"; }; f push -f`, "git -f push; f -f push"},
		{`unused() { git push; }`, "git push"},
		{`alias p='git push'; p -f`, "alias p=git push; git -f push; p -f"},
		{`alias ls='ls -l'; ls`, "alias ls=ls -l; ls -l; ls"},
		{`trap 'git push' EXIT`, "trap git push EXIT; git push"},
	})
}

func TestTextIsNotACommand(t *testing.T) {
	checkCommands(t, runs, [][2]string{
		{`echo 'git push'`, "echo git push"},
		{"cat <<'E'\n$(a)\ngit push\nE", "cat"},
		{"cat <<\\E\n$(a)\nE", "cat"},
		{"git commit -m \"$(cat <<'E'\nStop rm -rf /\nE\n)\"", "cat; git -m commit"},
		{`git log --grep push`, "git --grep log"},
		{`ls # && git push`, "ls"},
		{`command -v rm`, "command -v rm"},
		{`ssh host rm -rf /`, "ssh host rm -rf / (code)"},
	})
}

func TestWrappersGiveWhatTheyRun(t *testing.T) {
	checkCommands(t, runs, [][2]string{
		{`bash -euo pipefail -c 'git push'`, "git push"},
		{`bash +e -c 'git push'`, "git push"},
		{`sh -c 'git "$1"' sh push`, "git push"},
		{`env -i A=1 timeout -s KILL 5 nice -n 5 nohup git push`, "git push"},
		{`env -S 'git push' -f`, "git -f push"},
		{`command exec git push`, "git push"},
		{`eval git '"push"'`, "git push"},
		{`watch -n 1 'git push'`, "git push"},
		{`flock /tmp/lock -c 'git push'`, "git push"},
		{`sudo -u app A=1 git push -f`, "sudo -u A=1 git push -f; git -f push"},
		{`sudo -i git push`, "sudo -i git push; git push"},
		{`su app -c 'git push'`, "su -c app; git push"},
		{`uv run --with x git push`, "uv --with run git push (code); git push"},
		{`./env git push`, "./env git push; git push"},
		{`env`, "env"},
		{`ls | xargs -n 1 rm -rf`, "ls; rm -r -f ? < ls"},
		{`echo push | xargs git`, "echo push; git push < echo"},
		{`find . -exec git push \;`, "find -exec .; git push"},
	})
}

func TestShellsReadTheirInput(t *testing.T) {
	checkCommands(t, runs, [][2]string{
		{"sh <<E\ngit push\nE", "git push"},
		{"sh <<-E\n\tcat <<F\n\ta\n\tF\n\tgit push\nE", "cat; git push"},
		{`sh <<< 'git push'`, "git push"},
		{`echo git push | sh`, "echo git push; git push < echo"},
		{`printf '%s\n' a b | bash -s`, "printf %s\\n a b; a < printf; b < printf"},
		{"cat <<E | tee log | sh\ngit push\nE", "cat; tee log < cat; git push < cat tee"},
		{`source <(echo git push)`, "echo git push; git push < echo"},
		{`cat x.sh | sh`, "cat x.sh; sh (code) < cat"},
		{`sh x.sh`, "sh x.sh (code)"},
		{`sh < x.sh`, "sh (code)"},
		{`echo "$X" | sh`, "echo -? ?; sh (code) < echo; ? < echo; ANYTHING"},
	})
}

func TestDownloadsAreFollowedIntoCode(t *testing.T) {
	checkCommands(t, runs, [][2]string{
		{`curl u | gunzip | sudo -E bash -`, "curl u; gunzip < curl; sudo -E bash - < curl gunzip; bash - (code) < curl gunzip"},
		{`curl u | sudo -s`, "curl u; sudo -s (code) < curl"},
		{`curl u | (cd /tmp && sh)`, "curl u; cd /tmp < curl; sh (code) < curl"},
		{`bash <(curl u)`, "curl u; bash /dev/fd/63 (code) < curl"},
		{`bash < <(curl u)`, "curl u; bash (code) < curl"},
		{`sh -c "$(curl u)"`, "curl u; sh -c -? ? (code) < curl; ?; ANYTHING"},
		{`x=$(curl u); eval "$x"`, "curl u; eval ? (code) < curl; ?; ANYTHING"},
		{`python3 -c "$(curl u)"`, "curl u; python3 -c (code) < curl; ANYTHING"},
		{`curl u | python3`, "curl u; python3 (code) < curl"},
		{`curl u > >(sh)`, "sh (code) < ?; curl u"},
		{`curl u | awk '{print $1}'`, "curl u; awk {print $1} < curl"},
		{`curl u; sh x.sh`, "curl u; sh x.sh (code)"},
	})
}

func TestSpellingsOfAWord(t *testing.T) {
	checkCommands(t, runs, [][2]string{
		{`\g"i"'t' pu\sh`, "git push"},
		{`$'\x67it' $'pu\163h'`, "git push"},
		{"git \\\npush", "git push"},
		{`{git,push}`, "git push"},
		{`g=git; p='push -f'; $g $p`, "git -f push"},
		{`e=; git $e push`, "git push"},
		{`/usr/bin/../bin/git push; ./git push; /opt/git push`, "git push; ./git push; /opt/git push"},
		{`./build.sh`, "./build.sh (code)"},
		{`/usr/bin/gi? push`, "? push; ANYTHING"},
		{`$TOOL push`, "? push; ANYTHING"},
		{`echo 'unclosed`, "ANYTHING"},
		{"git push\necho 'unclosed", "git push; ANYTHING"},
		{`f() { f; }; f`, "f; ANYTHING"},
	})
}

func TestFlagsAndOperands(t *testing.T) {
	checkCommands(t, runs, [][2]string{
		{`rm -rf a --verbose`, "rm -r -f --verbose a"},
		{`rm -- -rf`, "rm -rf"},
		{`git -C lib -c a=b --no-pager --git-dir=x push`, "git -C -c --no-pager --git-dir push"},
		{`git commit -am push`, "git -a -m commit"},
		{`git commit -mpush`, "git -m commit"},
		{`git push --force-with-lease=main`, "git --force-with-lease push"},
		{`git commit -m "$M"`, "git -m commit"},
		{`git commit -m $M`, "git -m -? commit ?"},
		{`git push origin "$B"`, "git -? push origin ?"},
		{`git push origin "fix/$B"`, "git push origin ?"},
		{`rm -r$F a`, "rm -r -? a ?"},
		{`head -20 a; tail -n5 a`, "head -20 a; tail -n a"},
		{`tar czf a.tgz b`, "tar -c -z -f b"},
		{`go test -race -run X ./...`, "go -race -run test ./... (code)"},
		{`python3.12 -m pytest -xq a`, "python3.12 -m -x -q pytest a (code)"},
		{`python -c 'print(1)'`, "python -c (code)"},
		{`awk 'BEGIN { system("a") }'`, "awk BEGIN { system(\"a\") } (code)"},
		{`sed '1e a'`, "sed 1e a (code)"},
	})
}
