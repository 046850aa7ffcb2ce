package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"strconv"
	"strings"

	"github.com/rungs/rungs/internal/disk"
	"github.com/rungs/rungs/internal/printable"
	"github.com/rungs/rungs/ladder"
)

// A console is a command's streams. What it prints is safe on a terminal.
type console struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	writeErr       error
}

// say writes part of the result, and ends the line.
func (c *console) say(format string, args ...any) {
	if c.writeErr == nil {
		_, c.writeErr = fmt.Fprintln(c.stdout, printable.Text(fmt.Sprintf(format, args...)))
	}
}

// line is say for values that could forge a line of their own.
func (c *console) line(format string, args ...any) {
	c.say("%s", strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", `\n`))
}

// note writes a line beside the result.
func (c *console) note(format string, args ...any) {
	fmt.Fprintln(c.stderr, "rungs:", printable.Text(fmt.Sprintf(format, args...)))
}

func (c *console) logger() *slog.Logger { return slog.New(slog.NewTextHandler(c.stderr, nil)) }

// loadPolicy reads a policy, and notes its warnings.
func (c *console) loadPolicy(ctx context.Context, file string) (*ladder.Policy, error) {
	p, err := disk.LoadPolicy(ctx, file)
	if err != nil {
		return nil, err
	}
	for _, warning := range disk.Warnings(p) {
		c.note("warning: %s", warning)
	}
	return p, nil
}

// jsonText is for values that were read from JSON, and so can be written as it.
func jsonText(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSpace(text.String())
}

// oneLine quotes a name that could pass for several lines of output.
func oneLine(name string) string {
	if strings.Contains(name, "\n") {
		return strconv.Quote(name)
	}
	return name
}

func indent(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n    ") }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
