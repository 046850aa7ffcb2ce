package record

import "testing"

func TestRedact(t *testing.T) {
	for address, want := range map[string]string{
		"https://kim:hunter2@example.com:8443/a/b?token=x#part": "https://example.com:8443",
		"https://ghp_token@github.com/a/b.git@v1":               "https://github.com",
		"https://hooks.example/services/T0/B0/token":            "https://hooks.example",
		"HTTPS://example.com#access_token=x":                    "HTTPS://example.com",
		"https://example.com/users?mail=kim@example.org":        "https://example.com",
		"http://api:3000/users?mail=kim@example.org":            "http://api:3000",
		"http://kim:x@api/users?mail=kim@example.org":           "http://api",
		"http://kim:x@[::1]:80/@scope?x":                        "http://[::1]:80",
		"//kim:hunter2@example.com/a":                           "//example.com",
		" https://kim:hunter2@example.com":                      " https://example.com",
		"redis://:hunter2@cache:6379/0":                         "redis://cache:6379",
		"mongodb://kim:hunter2@a:1,b:2/db?w=1":                  "mongodb://a:1,b:2",

		// net/url rejects or misreads these.
		"postgres://kim:hun/ter2@db/shop":            "postgres://db",
		"postgres://kim:hun?ter#2@db/shop?x=a@b":     "postgres://db",
		"postgres://kim:hun@ter/2@db/shop":           "postgres://db",
		"postgres://kim:hun@t.er2@db/shop":           "postgres://db",
		"postgres://kim:hun;pwd=2@db/shop":           "postgres://db",
		"postgres://k:/hunter2@db/shop":              "postgres://db",
		"https://kim:100% sure@example.com/%zz?a=\n": "https://example.com",

		"kim:hunter2@example.com:/srv/file":                    "example.com:/srv/file",
		"kim:hun@ter2@example.com":                             "example.com",
		"kim:aGk=@tcp(db:3306)/shop?tls=true":                  "tcp(db:3306)/shop",
		"kim:hunter2@unix(/run/db.sock)/shop":                  "unix(/run/db.sock)/shop",
		"kim:hun//ter2@/shop":                                  "/shop",
		"kim@tcp(db)/shop?password=hunter2":                    "tcp(db)/shop",
		"jdbc:oracle:thin:kim/hunter2@db:1521/shop":            "db:1521/shop",
		"jdbc:oracle:thin:kim/hunter2@//db:1521/shop":          "//db:1521/shop",
		"jdbc:mysql://db/shop?user=kim&password=hunter2":       "jdbc:mysql://db",
		"jdbc:sqlserver://db;user=kim;password=h@n?2;a=b":      "jdbc:sqlserver://db",
		"host=db user=kim password='hun \\' ter2' dbname=shop": "host=db dbname=shop",
		"password = hun;ter2 host=db":                          "host=db",
		"Server=db;User Id=kim;Password=hun ter2;Database=a":   "Server=db;Database=a",
		"Driver={x};PWD={hun;ter2};Server=db":                  "Server=db",
		"mysql:host=db;dbname=shop;password=hun@ter2":          "host=db;dbname=shop",
		"AccountName=a;AccountKey=aGk=":                        "AccountName=a",
		"example.com/a?token=x":                                "example.com",
		"localhost:8080/a?next=https://b/&token=x":             "localhost:8080",
		"file:shop.db?_auth_pass=hunter2":                      "file:shop.db",
	} {
		if got := Redact(address); got != want {
			t.Errorf("Redact(%q) = %q, want %q", address, got, want)
		}
	}
}

func TestRedactLeavesOtherText(t *testing.T) {
	for _, text := range []string{
		"", "order-42", "order#42", "what?", "kim@example.com", "mailto:kim@example.com", "git@github.com:a/b.git",
		"/srv/a:b@c", "/srv/year=2027/file?.txt", "src/*.g?", `C:\Users\kim@work\a`, "C:/kim@work", "file:///srv/a@b", "file://C:/a@b",
		"arn:aws:s3:::bucket/key", "nginx:1.27@sha256:0a1b", "year=2027/month=1", "note: ask kim@example.com",
	} {
		if got := Redact(text); got != text {
			t.Errorf("Redact(%q) = %q", text, got)
		}
	}
}
