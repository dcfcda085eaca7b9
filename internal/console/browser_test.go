//go:build browser

package console_test

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var screenshots = flag.String("screenshots", "", "save screenshots in this folder")

// tab is a page in a real Chromium. Its test fails if the page logs an error, such as a breach of its content policy.
type tab struct {
	t    *testing.T
	ctx  context.Context
	base string
}

func openTab(t *testing.T, s *site, key string) *tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU, chromedp.StartTimeout(2*time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	if path := os.Getenv("REMIT_CHROMIUM"); path != "" {
		options = append(options, chromedp.ExecPath(path))
	}
	ctx, cancel := context.WithTimeout(context.Background(), 4*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	var logging sync.WaitGroup
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		cancel()
		logging.Wait()
	})
	b := &tab{t, ctx, s.url}
	b.do(chromedp.EmulateViewport(1200, 760))
	messages := chromedp.Console(ctx)
	logging.Go(func() {
		for message, err := range messages {
			if err == nil && message.Source != "network" && (message.IsException() || message.Type == "error") {
				t.Errorf("the page logged: %v", message)
			}
		}
	})
	b.visit("/console/")
	b.waitFor(`document.activeElement.id == "key"`)
	b.shoot("sign-in")
	b.do(chromedp.KeyEvent(key + kb.Enter))
	b.waitFor(`document.querySelector("#queue")`)
	return b
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) visit(path string) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.base + path))
}

// waitFor outlasts a navigation, which chromedp.Poll does not.
func (b *tab) waitFor(condition string) {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`document.readyState == "complete" && !!(`+condition+`)`)); holds {
			return
		}
	}
	b.t.Fatalf("never true: %s\nThe page reads:\n%s", condition, b.evaluate(`document.body.innerText`))
}

func (b *tab) evaluate(expression string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`String(`+expression+`)`))
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

// shows checks the rendered text of the first element that a selector finds.
func (b *tab) shows(selector string, wanted ...string) {
	b.t.Helper()
	text := b.evaluate("document.querySelector(`" + selector + "`)?.innerText")
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			b.t.Errorf("%s lacks %q:\n%s", selector, want, text)
		}
	}
}

// tabTo presses Tab until the element that a selector finds has the focus.
func (b *tab) tabTo(selector string) {
	b.t.Helper()
	for range 40 {
		b.do(chromedp.KeyEvent(kb.Tab))
		if b.evaluate("document.activeElement.matches(`"+selector+"`)") == "true" {
			return
		}
	}
	b.t.Fatalf("the keyboard does not reach %s", selector)
}

func (b *tab) shoot(name string) {
	b.t.Helper()
	if *screenshots == "" {
		return
	}
	must(b.t, os.MkdirAll(*screenshots, 0o755))
	picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
	if err == nil {
		err = os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o644)
	}
	if err != nil {
		b.t.Fatal(err)
	}
}
