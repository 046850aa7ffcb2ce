package expr

import (
	"testing"

	"github.com/rungs/rungs/record"
)

func TestGlobResolvesItsPath(t *testing.T) {
	in := &Input{Args: object{
		"escape": "/srv/box/../../etc/passwd", "untidy": "/srv//box/./a/", "near": "a/b", "up": "../../etc/passwd",
		"home": "~/.ssh/key", "empty": "", "site": "https://example.com/a//b", "climb": "x://../../etc", "root": "/srv/box/",
	}}
	expectOutcomes(t, NewEnv(nil), in, `
		glob("/etc/*", args.escape) && !glob("/srv/box/**", args.escape) && glob("/srv/box/a", args.untidy) => true
		glob("a/*", args.near) && glob("./a/b/", args.near) && glob(args.root + "/**", args.untidy) => true
		glob("https://example.com/a//*", args.site) && !glob("{http,https}://**", args.escape) => true
		glob("**", args.up) => error args.up has a .. that cannot be resolved
		glob("/etc/**", args.climb) => error args.climb has a .. that cannot be resolved
		glob("**", args.home) => error args.home starts with ~, and whose home that is cannot be known
		glob(args.home, args.near) => error args.home is not a pattern that glob can use
		glob("{/etc,etc}/*", args.escape) && glob("*/etc/*", args.escape) && glob("**.d", "/a.d") => true
		glob("{etc,var}/*", args.escape) => error "{etc,var}/*" is a relative pattern, and could never match args.escape as an absolute path; start it with / or **/`)
	in.Action = &record.Action{Cwd: "/srv/box"}
	expectOutcomes(t, NewEnv(nil), in, `
		glob("/srv/box/a/*", args.near) && glob("/etc/**", args.up) && !glob("/srv/**", args.empty) => true
		glob("https://**", args.site) && ["a/b"].exists(name, glob(args.near, name)) => true
		glob("a/*", args.near) => error "a/*" is a relative pattern, and could never match args.near as an absolute path; start it with / or **/`)
}

func TestFaultyGlobs(t *testing.T) {
	home := errHomePattern.Error()
	expectProblems(t, NewEnv(map[string]string{"keys": `"~/.ssh/**"`, "system": `["/etc/**", "/usr/**"]`}), InRule, `
		glob(^"~/.ssh/**", resource) => the pattern "~/.ssh/**" is faulty: `+home+`
		glob(^keys, resource) => the pattern "~/.ssh/**" is faulty: `+home+`
		glob(^"{/etc,~/.aws}/**", resource) => the pattern "{/etc,~/.aws}/**" is faulty: `+home+`
		["/a", "~/b"].exists(p, glob(^p, resource)) => the pattern "~/b" is faulty: `+home+`
		glob(^"../*", resource) => the pattern "../*" is faulty: it has a .. that cannot be resolved; write the folder in full, or start with **/
		^glob(args.path, "/etc/**") => glob takes the pattern first and the path second; write glob("/etc/**", args.path)
		^glob(resource, cwd + "/**") => glob takes the pattern first and the path second; write glob(cwd + "/**", resource)
		system.exists(p, ^glob(resource, p)) => glob takes the pattern first and the path second; write glob(p, resource)
		glob(resource, "/etc/passwd") => <nil>`)
}
