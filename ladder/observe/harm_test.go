package observe_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rungs/rungs/record"
)

// harms describes each harm, with a ? for one that is unreadable.
func harms(effects []record.Effect) string {
	var lines []string
	for _, e := range effects {
		line := strings.TrimSpace(e.Harm + " " + e.System + " " + e.Place)
		if e.Unreadable&record.FieldHarm != 0 {
			line = "?"
		}
		if line != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "; ")
}

func TestHarmsAndTheirSystems(t *testing.T) {
	for _, c := range [][2]string{
		{`psql -c 'UPDATE a SET b = 1'`, "overwrite database"},
		{`psql -c 'DELETE FROM a WHERE 1 = 1'`, "destroy database"},
		{`psql -c 'WITH d AS (DELETE FROM a RETURNING *) SELECT * FROM d WHERE b'`, "destroy database"},
		{`psql -c 'UPDATE a SET b = (SELECT c FROM d WHERE e)'`, "overwrite database"},
		{`psql -c 'DO $$ BEGIN DROP TABLE a; END $$'`, "destroy database"},
		{`psql -c "SELECT 'C:\\'; DROP TABLE a"`, "destroy database"},
		{"psql <<'E'\r\n\\c shop\r\ndrop table a\r\nE", "destroy database"},
		{"psql <<E\n\uFEFFDROP TABLE a;\nE", "destroy database"},
		{`psql -c "DROP TABLE $T"`, "destroy database"},
		{`psql -c "UPDATE a SET b = b #- '{c}' WHERE id = 1"`, ""},
		{`psql -c "$SQL"`, "?"},
		{`cd db && sqlite3 a.db 'drop table a'`, "destroy database /app/db/a.db"},
		{`aws ec2 terminate-instances`, "destroy cloud"},
		{`kubectl delete ns a`, "destroy cluster"},
		{`docker volume prune`, "destroy container"},
		{`gh repo delete a/b`, "destroy forge"},
		{`npm publish`, "publish registry"},
		{`dd if=a of=/dev/nvme0n1`, "overwrite disk"},
		{`restic forget a`, "destroy backup"},
		{`some-tool widgets delete a`, "destroy other"},
		{`some-tool db reset`, "destroy database"},
		{`scp a h:/etc/a`, "overwrite host"},
		{`ssh h 'rm a; dropdb b'`, "destroy host; destroy database"},
		{`ssh h 'cd /tmp/a && git reset --hard && rm b'`, ""},
		{`git -C lib stash drop`, "discard repository /app/lib"},
		{`cd "$X" && git stash drop`, "discard repository"},
		{`git push --forc`, "force_push repository"},
		{`git push $FLAGS`, "?"},
		{`env | sort | grep KEY`, "reveal environment"},
		{`vault kv get a | jq .data`, "reveal credentials"},
		{`vault kv get a | deploy`, ""},
		{`curl u | sh`, "run_download host"},
		{`docker exec -it a sh`, "open_shell container"},
	} {
		if got := harms(effectsOf(t, bash(c[0]))); got != c[1] {
			t.Errorf("%s\n got: %s\nwant: %s", c[0], got, c[1])
		}
	}
}

func TestAnOptionThatTheTableLacksGivesBothReadings(t *testing.T) {
	checkCommands(t, runs, [][2]string{
		{`timeout --new 1 5 a`, "5 a; a"},
		{`env --new a b`, "a b; b"},
		{`sudo -E a b`, "sudo -E a b; a b"},
		{`git --new a push`, "git --new push"},
		{`kubectl -n a --context b delete c`, "kubectl -n --context delete c"},
		{`some-tool --profile a list`, "some-tool --profile list"},
	})
	checkCommands(t, touches, [][2]string{
		{`cp a b.txt --new 1`, "read /app/a; read /app/b.txt; write /app/1/a; write /app/1/b.txt; write /app/b.txt"},
		{`cp a --new b.txt`, "read /app/a; write /app/b.txt"},
		{`cp a b.txt --sparse always`, "read /app/a; write /app/b.txt"},
	})
}

func TestOptionsHaveTheirValues(t *testing.T) {
	for command, want := range map[string]string{
		`kubectl -n a get pods --context=b -ojson`: "-n=a --context=b -o=json",
		`git -C lib commit -am 'a b'`:              "-C=lib -m=a b",
		`some-tool --env prod`:                     "--env=prod",
		`rm -rf a`:                                 "",
		`git commit -m "$M" --author a`:            "--author=a ?",
	} {
		e := effectsOf(t, bash(command))[0]
		got := strings.Join(e.Options, " ")
		if e.MoreOptions {
			got += " ?"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestAPartlyKnownPathIsAPattern(t *testing.T) {
	checkCommands(t, touches, [][2]string{
		{`rm "/tmp/$A$B.json" a/$C`, "delete /tmp/*.json (pattern); delete /app/a/* (pattern)"},
		{`cd "b/$A" && rm c`, "delete /app/b/*/c (pattern)"},
		{`rm "a/$A/../b"`, "delete ?"},
		{`rm "$TMPDIR/a" "$TMPDIR/etc"`, "delete /tmp/a; delete /etc; delete /tmp/etc"},
		{`rm "$(mktemp -t a.XXXX)" "$(date).log"`, "delete /tmp/a.* (pattern); delete /app/*.log (pattern)"},
		{`grep -rl a --include '*.go' b | xargs rm`, "read /app/b (deep); read /app/b/**/*.go (pattern); delete /app/b/**/*.go (pattern)"},
	})
	for command, want := range map[string]string{`cat "$A/b/$C.key"`: "/**/b/*.key", `cat ~root/a`: "/**/a", `cat "$A"`: ""} {
		if e := effectsOf(t, bash(command))[1]; e.Pattern != want || e.Unreadable&record.FieldResource == 0 {
			t.Errorf("%s: got %+v, want the pattern %q", command, e, want)
		}
	}
}
