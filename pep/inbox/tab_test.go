//go:build browser

package inbox

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// A tab is the page in headless Chromium.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func startBrowser(t *testing.T) context.Context {
	path, err := exec.LookPath(cmp.Or(os.Getenv("RUNGS_BROWSER"), "chromium"))
	if err != nil {
		t.Fatalf("%v: install chromium, or name another build of it in RUNGS_BROWSER", err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	check(t, chromedp.Do(ctx))
	return ctx
}

// newTab fails the test if a script throws, or the content policy has to refuse something.
func newTab(browser context.Context, t *testing.T) tab {
	ctx, closeTab := chromedp.NewContext(browser)
	check(t, chromedp.Do(ctx, chromedp.EmulateViewport(1200, 800)))
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for m, err := range messages {
			if err == nil && (m.Type == chromedp.ConsoleException || strings.Contains(m.Text, "Content Security Policy")) {
				t.Errorf("the console says: %s", m.Text)
			}
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	t.Cleanup(func() {
		closeTab()
		cancel()
		<-done
	})
	return tab{t, ctx}
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	check(b.t, chromedp.Do(b.ctx, steps...))
}

// load is do for steps that lead to another page.
func (b tab) load(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	_, err := chromedp.RunResponse(b.ctx, steps...)
	check(b.t, err)
	b.await(`document.readyState == "complete"`)
}

func (b tab) follow(selector string) {
	b.t.Helper()
	b.load(chromedp.Click(chromedp.CSS(selector)))
}

func (b tab) signIn(address, id string) {
	b.t.Helper()
	b.load(chromedp.Navigate(address))
	b.load(chromedp.SendKeys(chromedp.CSS("#token"), "token-of-"+id+"\r"))
}

// await waits until a JavaScript expression is true.
func (b tab) await(expression string) {
	b.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("!!("+expression+")"))
		if holds {
			return
		}
		if time.Now().After(deadline) {
			text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
			b.t.Fatalf("%s is not true (%v) of this page:\n%s", expression, err, text)
		}
	}
}

func (b tab) shows(texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		b.await(fmt.Sprintf("document.body.innerText.includes(%q)", text))
	}
}

func (b tab) prefer(scheme string) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	check(b.t, err)
}

// capture saves a screenshot in the folder that RUNGS_SCREENSHOTS names, if any.
func (b tab) capture(name string) {
	b.t.Helper()
	if folder := os.Getenv("RUNGS_SCREENSHOTS"); folder != "" {
		png, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
		check(b.t, err)
		check(b.t, os.WriteFile(filepath.Join(folder, name+".png"), png, 0o600))
	}
}
