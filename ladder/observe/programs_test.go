package observe_test

import "testing"

func TestFilePrograms(t *testing.T) {
	checkCommands(t, touches, [][2]string{
		{`rm -R a`, "delete /app/a (deep)"},
		{`cp a b.txt`, "read /app/a; write /app/b.txt"},
		{`cp a b`, "read /app/a; write /app/b; write /app/b/a"},
		{`cp -r a b /etc`, "read /app/a (deep); read /app/b (deep); write /etc/a (deep); write /etc/b (deep)"},
		{`cp -t /etc a b`, "write /etc/a; write /etc/b; read /app/a; read /app/b"},
		{`mv a /etc/`, "read /app/a (deep); delete /app/a (deep); write /etc/a (deep)"},
		{`cp $X`, "read ?; write ?"},
		{`chmod 600 a; chmod -x b; chown -R me c`, "write /app/a; write /app/b; write /app/c (deep)"},
		{`dd if=a of=~/b bs=1M`, "read /app/a; write /home/me/b"},
		{`tar -czf a.tgz -C /etc b`, "write /app/a.tgz; read /etc/b (deep)"},
		{`tar xfz a.tgz -C /etc`, "read /app/a.tgz; write /etc (deep)"},
		{`unzip a.zip -d /etc`, "write /etc; read /app/a.zip"},
		{`gzip a; gzip -c b`, "read /app/a; write /app/a; read /app/b"},
		{"patch -p1 <<E\n--- a/x\n+++ b/x\n--- a/y\n+++ /dev/null\nE", "write /app (deep); write /app/x; delete /app/y"},
		{"apply_patch <<'E'\n*** Delete File: a\nE", "delete /app/a"},
		{`apply_patch < a`, "read /app/a; write ?; delete ?"},
		{`~/bin/rm a`, "delete /app/a"},
	})
}

func TestTextPrograms(t *testing.T) {
	checkCommands(t, touches, [][2]string{
		{`head -n 3 a -`, "read /app/a"},
		{`head -n $N a`, "read /app/a; read ?"},
		{`grep -A 3 .env a`, "read /app/a"},
		{`grep -e x -f a b`, "read /app/a; read /app/b"},
		{`grep "$X" a`, "read /app/a"},
		{`grep $X a`, "read /app/a; read ?"},
		{`grep -r x`, "read /app (deep)"},
		{`rg -g '*.pem' x src`, "read /app/src (deep); read /app/src/**/*.pem (pattern)"},
		{`sed -n 1p a`, "read /app/a"},
		{`sed -i.bak -e s/x/y/ a`, "read /app/a; write /app/a"},
		{`sed -i '' s/x/y/ a`, "read /app/a; write /app/a"},
		{`sed "$X" s/x/y/`, "read /app/s/x/y; open /app/s/x/y"},
		{`perl -pi -e s/x/y/ a`, "read /app/a; write /app/a"},
		{`awk -F: -v n=1 '{print}' m=2 a`, "read /app/a"},
		{`jq --arg a b .x c`, "read /app/c"},
		{`sort -o a b | tee -a c`, "write /app/a; read /app/b; write /app/c"},
		{`python a.py b`, "read /app/a.py"},
	})
}

func TestFind(t *testing.T) {
	checkCommands(t, touches, [][2]string{
		{`find`, "read /app (deep)"},
		{`find /etc -name '*.o' -delete`, "read /etc (deep); delete /etc/**/*.o (deep) (pattern)"},
		{`find . -delete -name a`, "read /app (deep); delete /app/** (deep) (pattern)"},
		{`find . ! -name a -delete`, "read /app (deep); delete /app/** (deep) (pattern)"},
		{`find . -name a -o -type f -delete`, "read /app (deep); delete /app/** (deep) (pattern)"},
		{`find . \( -name a -o -name b \) -exec rm {} +`, "read /app (deep); delete /app/**/a (pattern); delete /app/**/b (pattern)"},
		{`find . -path ./x -prune -o -name a -print0 | xargs -0 rm`, "read /app (deep); delete /app/**/a (pattern)"},
		{`find . -name a -print -o -name b -o -type f -print | xargs rm`, "read /app (deep); delete /app/** (pattern)"},
		{`find . -name a | grep -v x | xargs -I% cp % /etc/`, "read /app (deep); read /app/**/a (pattern); write /etc/a"},
		{`find . -name a | sed s/a/b/ | xargs rm`, "read /app (deep); delete ?"},
		{`find . -name a | while read -r f; do rm "$f"; done`, "read /app (deep); delete /app/**/a (pattern)"},
		{`find . -name a -exec sh -c 'rm "$1"' _ {} \;`, "read /app (deep); delete /app/**/a (pattern)"},
		{`find . -name a -execdir rm {} b \;`, "read /app (deep); delete /app/**/a (pattern); delete ?"},
		{`find . -name a -exec sh -c 'rm "$0"' {} \;`, "read /app (deep); delete /app/**/a (pattern)"},
		{`rm $(find . -name a)`, "read /app (deep); delete /app/**/a (pattern)"},
		{`find . -type d -empty -delete`, "read /app (deep); delete /app/** (pattern)"},
		{`find . -delete -empty`, "read /app (deep); delete /app/** (deep) (pattern)"},
		{`find . -empty -o -delete`, "read /app (deep); delete /app/** (deep) (pattern)"},
		{`find . ! \( -empty \) -delete`, "read /app (deep); delete /app/** (deep) (pattern)"},
		{`find . -fprint a`, "read /app (deep); write /app/a"},
		{`find . $X`, "read /app (deep); read ? (deep); ANYTHING"},
	})
}

func TestGit(t *testing.T) {
	checkCommands(t, touches, [][2]string{
		{`git checkout main; git checkout -b fix/a.b; git checkout v1.2; git checkout release/1.x`, ""},
		{`git checkout a.go`, "write /app/a.go (deep)"},
		{`git checkout main -- Makefile`, "write /app/Makefile (deep)"},
		{`git restore --staged a; git rm --cached b; git clean -n`, ""},
		{`git clean -fd`, "delete /app/** (deep) (pattern)"},
		{`git show HEAD:.env; git diff main..fix`, "read /app/.env"},
		{`git push`, "network ?"},
		{`git clone git@example.com:a/b.git c`, "network ssh://example.com/a/b.git; write /app/c (deep)"},
		{`git "$X"`, "ANYTHING"},
		{`git checkout web/Dockerfile; git checkout src/api; git checkout fix/a.js`, "write /app/web/Dockerfile (deep); write /app/src/api (deep)"},
		{`git -C a switch b; git -C c switch -C d`, "write /app/c (deep)"},
		{`git diff $(git -C a merge-base b c)..HEAD -- ':^d'; git checkout $(git describe --tags)`, ""},
		{`git diff "$(git branch)"`, "read ?"},
		{`git diff "$(git rev-parse --show-toplevel)"`, "read ?"},
	})
	checkCommands(t, runs, [][2]string{
		{`git push a +b :c`, "git --force --delete push a +b :c"},
		{`git push a $(git branch --show-current)`, "git --show-current branch; git push a ?"},
		{`for b in *; do git push a "$b"; done`, "git -? push a ?"},
	})
}

func TestProgramsOutsideTheTable(t *testing.T) {
	checkCommands(t, touches, [][2]string{
		{`tool up a.txt --all ~/b --env-file c.env`, "read /app/a.txt; read /home/me/b"},
		{`tool --fix a.txt`, "read /app/a.txt; write /app/a.txt"},
		{`tool 'see a.txt' a=b.txt https://example.com/a.txt me@example.com "$X.txt" ./[a*`, ""},
		{`test -f a.txt; cd "$X"; tool a.txt`, ""},
	})
}

func TestNetwork(t *testing.T) {
	checkCommands(t, touches, [][2]string{
		{`curl -H 'A: b' -u me:otter 'https://me:otter@Example.com:8/a?k=otter#c'`, "network https://example.com:8/a"},
		{`curl me:otter@example.com`, "network http://example.com"},
		{`curl "https://example.com/a?k=$K"`, "network https://example.com/a"},
		{`curl "https://example.com/$P"`, "network ?"},
		{`curl -sSo a -d @b -F c=@d -d e=f@g example.com`, "write /app/a; read /app/b; read /app/d; network http://example.com"},
		{`curl -O example.com/a.sh`, "network http://example.com/a.sh; write /app/a.sh"},
		{`curl file:///etc/a`, "read /etc/a"},
		{`wget -P /etc example.com/a`, "network http://example.com/a; write /etc/a"},
		{`wget -qO- example.com/a`, "network http://example.com/a"},
		{`ssh -i key me@example.com ls`, "network example.com"},
		{`scp a me@example.com:/b`, "read /app/a; network ssh://example.com/b"},
		{`rsync -a --delete a/ /b/`, "read /app/a (deep); write /b (deep); delete /b/** (deep) (pattern)"},
		{`pip install a`, "network ?"},
	})
}
