package hook

import (
	"os"
	"os/exec"
	"slices"
	"testing"
)

const showFacts = "zone: z\ndefault: ask\nfacts: {project: {type: string}}\n"

func (s *session) project() string {
	s.Helper()
	s.refused(s.shell("make"))
	return s.find(`Fact project: .*`, s.command("reviews"))[len("Fact project: "):]
}

func TestTheProjectDoesNotMove(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent string) {
		s := newSession(t, agent, allowAll)
		s.cwd = s.home
		s.passes(s.shell("cd /")) // under a policy that declares no fact
		s.write(".rungs/policy.yaml", showFacts)
		s.cwd, s.started = "/", "/"
		if got := s.project(); got != s.home {
			t.Errorf("the project is %s", got)
		}
	})
}

func TestTheFirstCallsFolderIsNotTheProject(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ agent, cwd, want string }{
		"above":          {codex, ".", "app"},
		"below":          {codex, "app/sub", "app"},
		"through a link": {codex, "link/sub", "link"},
		"stated":         {claude, ".", "app"},
	} {
		s := newSession(t, c.agent, showFacts)
		s.write("app/sub/a.txt", "")
		check(t, os.Symlink("app", s.path("link")))
		s.cwd, s.started, s.env = s.path(c.cwd), s.path("app"), []string{"CLAUDE_PROJECT_DIR=" + s.path("app")}
		if got := s.project(); got != s.path(c.want) && got != resolve(s.path(c.want)) || c.want == "link" && got != s.path("link") {
			t.Errorf("%s: the project is %s", name, got)
		}
	}
}

func TestWorktrees(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	s := newSession(t, claude, "zone: z\ndefault: ask\nfacts: {worktrees: {type: list}}\n")
	s.home = resolve(s.home)
	s.write("app/web/a.txt", "")
	for _, args := range [][]string{
		{"init"}, {"add", "."}, {"-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-m", "a"},
		{"worktree", "add", "../fix"}, {"worktree", "add", "../stale"},
	} {
		if got := s.exec(nil, "git", append([]string{"-C", "app"}, args...)...); got.code != 0 {
			t.Fatalf("git %v: %+v", args, got)
		}
	}
	check(t, os.RemoveAll(s.path("stale")))
	s.write("stale/photos/a.jpg", "")

	for project, want := range map[string][]string{
		"app": {s.path("fix")}, "fix": {s.path("app")}, "app/web": {s.path("fix/web")}, "stale": {}, "absent": {},
	} {
		if got := otherWorktrees(s.path(project)); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", project, got, want)
		}
	}
	s.cwd = s.path("app")
	s.refused(s.shell("make"))
	contains(t, s.command("reviews"), `Fact worktrees: ["`+s.path("fix")+`"]`)
}
