package observe_test

import "testing"

func TestPathsAreAbsoluteAndClean(t *testing.T) {
	checkCommands(t, touches, [][2]string{
		{`cat a ../b /c/./d/`, "read /app/a; read /b; read /c/d"},
		{`cat ~/a "$HOME/b" ${HOME}/c '~/d'`, "read /home/me/a; read /home/me/b; read /home/me/c; read /app/~/d"},
		{`cat ~root/a`, "read ?"},
		{`cat "$PWD/a" "$(pwd)/b"`, "read /app/a; read /app/b"},
		{`cat "$X/../a"`, "read ?"},
		{`cat .{env,b} ~{,/c}`, "read /app/.env; read /app/.b; read /home/me; read /home/me/c"},
		{`cat .en* '*' \?`, "read /app/.en* (pattern); read /app/*; read /app/?"},
		{`cat .e[n]v`, "read /app/.e[n]v (pattern)"},
		{`rm /tmp/a.$$`, "delete /tmp/a.[0-9]* (pattern)"},
		{`d=$(mktemp -d); rm -r "$d/a"`, "delete /tmp/tmp.*/a (deep) (pattern)"},
		{`d=$(mktemp -d -p /etc); rm "$d"`, "delete /etc/tmp.* (pattern)"},
	})
}

func TestRedirections(t *testing.T) {
	checkCommands(t, touches, [][2]string{
		{`a > b 2>> c < d`, "write /app/b; write /app/c; read /app/d"},
		{`a &> b >| c >& d <> e`, "write /app/b; write /app/c; write /app/d; read /app/e; write /app/e"},
		{`a > /dev/null 2>&1 >&- < /dev/stdin`, ""},
		{`> a`, "write /app/a"},
		{`{ cd /etc; } > a`, "write /app/a"},
		{`echo "$(< .env)"`, "read /app/.env"},
		{`a > /dev/tcp/example.com/80`, "network tcp://example.com:80"},
		{`rm /dev/null`, "delete /dev/null"},
		{`# nothing`, "none"},
		{`x=1`, "none"},
	})
}

func TestTheCurrentFolder(t *testing.T) {
	checkCommands(t, touches, [][2]string{
		{`cd /etc; rm a`, "delete /etc/a"},
		{`cd; rm a`, "delete /home/me/a"},
		{`cd /etc; cd /var; cd -; rm a`, "delete /etc/a"},
		{`pushd /etc; rm a; popd; rm b`, "delete /etc/a; delete /app/b"},
		{`(cd /etc); rm a`, "delete /app/a"},
		{`cd /etc | cat; rm a`, "delete /app/a"},
		{`cd /etc & rm a`, "delete /app/a"},
		{`x=$(cd /etc); sh -c 'cd /var'; rm a`, "delete /app/a"},
		{`{ cd /etc; }; rm a`, "delete /etc/a"},
		{`eval cd /etc; rm a`, "delete /etc/a"},
		{`command cd /etc; rm a`, "delete /etc/a"},
		{`cd "$X"; rm a /b`, "delete ?; delete /b"},
		{`cd "$X"; cd /etc; rm a`, "delete /etc/a"},
		{`x && cd /etc && rm a`, "delete /etc/a"},
		{`x && cd /etc; rm a`, "delete /app/a; delete /etc/a"},
		{`cd /etc || rm a`, "delete /app/a; delete /etc/a"},
		{`cd /etc || exit; rm a`, "delete /etc/a"},
		{`if x; then cd /etc; else cd /var; fi; rm a`, "delete /etc/a; delete /var/a"},
		{`case $x in a) cd /etc;; b) rm b;; esac; rm a`, "delete /app/b; delete /app/a; delete /etc/a"},
		{`while x; do rm a; cd ..; done`, "delete /app/a; delete /a"},
		{`while x; do cd b; done; rm a`, "delete /app/a; delete /app/b/a; delete /app/b/b/a; delete /app/b/b/b/a; delete ?"},
		{`while x; do cd /etc; y && break; cd /app; done; rm a`, "delete /app/a; delete /etc/a"},
		{`for d in a b; do cd $d; rm c; cd ..; done`, "delete /app/a/c; delete /app/b/c"},
		{`f() { cd /etc; }; f; rm a`, "delete /app/a; delete /etc/a"},
		{`env -C /etc rm a; git -C /var rm b; rm c`, "delete /etc/a; delete /var/b; delete /app/c"},
		{`for d in /etc /var; do cd $d; x && break; done; rm a`, "delete /var/a; delete /etc/a"},
		{`cd b*; rm a; cd ..; rm c`, "delete /app/b*/a (pattern); delete /app/c"},
		{`sudo -i rm a`, "delete ?"},
		{`CDPATH=/ cd etc; rm a`, "delete ?"},
	})
}

func TestVariables(t *testing.T) {
	checkCommands(t, touches, [][2]string{
		{`a=/etc; b=$a/x; b+=y; rm $b`, "delete /etc/xy"},
		{`export a=~/x; rm "${a:?}"`, "delete /home/me/x"},
		{`a=x.txt; rm "${a%.txt}.md"`, "delete /app/x.md"},
		{`a='x y'; rm $a "$a"`, "delete /app/x; delete /app/y; delete /app/x y"},
		{`a='*'; rm $a "$a"`, "delete /app/* (pattern); delete /app/*"},
		{`a=x rm "$a"`, "delete ?"},
		{`a=x; a=y true; rm $a`, "delete /app/x"},
		{`a=x; (a=y); rm $a`, "delete /app/x"},
		{`a=x; b && a=y; rm $a`, "delete ?"},
		{`a=x; if b; then a=x; fi; rm $a`, "delete /app/x"},
		{`a=x; while b; do rm $a; a=y; done`, "delete /app/x; delete ?"},
		{`a=x; f() { a=y; }; f; rm $a`, "delete ?"},
		{`a=x; read a; rm $a`, "delete ?"},
		{`a=x; printf -v a y; rm $a`, "delete ?"},
		{`a=x; unset a; rm -r "$a/"`, "delete ? (deep)"},
		{`a=x; a[0]=y; rm $a`, "delete ?"},
		{`a=x; . ./b; rm $a`, "read /app/b; delete ?"},
		{`a=x; declare -n b=a; b=y; rm $a`, "delete /app/x; ANYTHING"},
		{`a=1; ((a++)); rm $a`, "delete /app/[0-9]* (pattern)"},
		{`a=x:y; IFS=:; rm $a`, "delete ?"},
		{`a=x; sh -c 'rm $a'`, "delete ?"},
		{`a=x sh -c 'rm $a'`, "delete /app/x"},
		{`export a=x; sudo sh -c 'rm ~/$a'`, "delete ?"},
		{`a=$(echo *.o); eval rm "$a" b*`, "delete /app/*.o (pattern); delete /app/b* (pattern)"},
		{`HOME=/etc; rm ~/a`, "delete /etc/a"},
		{`for f in a *.o; do rm "$f"; done`, "delete /app/a; delete /app/*.o (pattern)"},
		{`for f in $(ls); do rm "$f"; done`, "read /app; delete /app/* (pattern)"},
		{`f() { rm "$1" "$2"; }; f *.o a`, "delete /app/*.o (pattern); delete ?"},
		{`f() { shift; rm "$1"; }; f a b`, "delete ?"},
		{`d=/a; trap 'rm $d' EXIT; d=/b`, "delete /a; delete /b"},
		{`sh -c "cd $X; rm /a"`, "delete /a; ANYTHING"},
	})
}
