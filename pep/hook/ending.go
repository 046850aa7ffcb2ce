package hook

import (
	"regexp"
	"strings"

	"github.com/rungs/rungs/ladder"
)

// unknownEnding is not reported: as done, a failed test run would be evidence.
const unknownEnding ladder.Ending = ""

func claudeEnding(e *event) (ladder.Ending, any) {
	fields, _ := e.Response.(map[string]any)
	file, _ := fields["file"].(map[string]any)
	stdout, _ := fields["stdout"].(string)
	switch {
	case e.Name == "PostToolUseFailure":
		return ladder.Failed, nil
	case e.isMCP():
		return mcpEnding(e.Response)
	// An exit code that Claude Code excuses, such as grep's 1, has an interpretation.
	case fields["interrupted"] == true, fields["returnCodeInterpretation"] != nil, fields["success"] == false:
		return ladder.Failed, nil
	case fields["backgroundTaskId"] != nil, e.Tool == "Monitor":
		return unknownEnding, nil
	case fields["persistedOutputPath"] != nil, fields["truncated"] == true, file["truncatedByTokenCap"] == true, cutShort(stdout):
		return ladder.Done, nil
	}
	return ladder.Done, e.Response
}

// codexEnding finds an exit code only in a heading, which Codex gives to the
// output of a patch but, at present, not to that of a shell command.
func codexEnding(e *event) (ladder.Ending, any) {
	if e.isMCP() {
		return mcpEnding(e.Response)
	}
	text, _ := e.Response.(string)
	heading := regexp.MustCompile(`^Exit code: (-?\d+)\nWall time: .*\n(?:Total output lines: .*\n)?Output:\n`).FindStringSubmatch(text)
	switch {
	case heading != nil && heading[1] == "0":
		return ladder.Done, ifWhole(text, map[string]any{"stdout": text[len(heading[0]):]})
	case heading != nil:
		return ladder.Failed, nil
	case e.Tool == "Bash":
		return unknownEnding, nil
	}
	return ladder.Done, ifWhole(text, e.Response)
}

func geminiEnding(e *event) (ladder.Ending, any) {
	fields, _ := e.Response.(map[string]any)
	text := firstText(fields["llmContent"])
	switch {
	case fields == nil:
		return unknownEnding, nil
	case fields["error"] != nil:
		return ladder.Failed, nil
	case e.isMCP():
		return ladder.Done, jsonOrText(text)
	case e.Tool == "run_shell_command":
		return geminiShellEnding(text)
	}
	return ladder.Done, ifWhole(text, text)
}

// geminiShellEnding reads the text that the model is given, since nothing else
// has the exit code. Output that looks like a failure counts as one.
func geminiShellEnding(text string) (ladder.Ending, any) {
	if regexp.MustCompile(`(?m)^(Exit Code: -?[1-9]|Signal: \w)|\ACommand was (automatically )?cancelled`).MatchString(text) {
		return ladder.Failed, nil
	}
	output, ended := strings.CutPrefix(text, "Output: ")
	if !ended { // it went into the background, or a model summarised it
		return unknownEnding, nil
	}
	output = regexp.MustCompile(`(\nBackground PIDs: .*)?\nProcess Group PGID: \d+$`).ReplaceAllString(output, "")
	if output == "(empty)" {
		output = ""
	}
	return ladder.Done, ifWhole(output, map[string]any{"stdout": output})
}
