//go:build browser

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// A session drives one tab by WebDriver BiDi (https://www.w3.org/TR/webdriver-bidi/), and records what its pages log
// and ask for.
type session struct {
	ctx        context.Context
	socket     *websocket.Conn
	tab        string // the id of its browsing context, in JSON
	commands   int
	complaints []string
	requests   []string
}

// A message is the answer to a command, or an event.
type message struct {
	ID             int
	Error, Message string
	Result         json.RawMessage
	Method         string
	Params         struct {
		Text    string
		Request struct{ URL string }
	}
}

// Keys, as WebDriver codes them.
const (
	enterKey = "\uE007"
	endKey   = "\uE010"
	homeKey  = "\uE011"
	leftKey  = "\uE012"
	upKey    = "\uE013"
	rightKey = "\uE014"
	downKey  = "\uE015"
)

func startChromium(t *testing.T) *session {
	t.Helper()
	flags := []string{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
		"--disable-background-networking", "--disable-component-update", "--user-data-dir=" + newProfile(t)}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // Chromium does not start as root without it
	}
	port := startServer(t, `started successfully on port (\d+)`, "chromedriver", "--port=0")
	return newSession(t, port, fmt.Sprintf(`{"goog:chromeOptions": {"args": %s}}`, toJSON(flags)))
}

func startFirefox(t *testing.T) *session {
	t.Helper()
	port := startServer(t, `BiDi listening on ws://127.0.0.1:(\d+)`,
		"firefox", "--headless", "--no-remote", "--profile", newProfile(t), "--remote-debugging-port=0")
	return newSession(t, port, "{}")
}

// newProfile returns an empty folder for a browser's settings. Unlike with t.TempDir, it is no failure if a process of
// the browser is still writing there when the test ends.
func newProfile(t *testing.T) string {
	t.Helper()
	folder, err := os.MkdirTemp("", "oddwalk-profile")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	return folder
}

// startServer runs a program until the end of the test, and returns the port that it announces.
func startServer(t *testing.T, announcement, program string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("there is no %s on PATH", program)
	}
	ctx, stop := context.WithTimeout(context.Background(), 10*time.Minute)
	server := exec.CommandContext(ctx, program, args...)
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) }
	server.WaitDelay = 10 * time.Second
	t.Cleanup(func() { stop(); _ = server.Wait() })
	output, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	server.Stderr = server.Stdout
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	pattern := regexp.MustCompile(announcement)
	var said []string
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if match := pattern.FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return match[1]
		}
		said = append(said, lines.Text())
	}
	t.Fatalf("%s named no port:\n%s", program, strings.Join(said, "\n"))
	return ""
}

func newSession(t *testing.T, port, capabilities string) *session {
	t.Helper()
	ctx, giveUp := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(giveUp)
	socket, _, err := websocket.Dial(ctx, "ws://127.0.0.1:"+port+"/session", nil)
	if err != nil {
		t.Fatal(err)
	}
	socket.SetReadLimit(-1)
	s := &session{ctx: ctx, socket: socket}
	s.call(t, "session.new", `{"capabilities": {"alwaysMatch": %s}}`, capabilities)
	t.Cleanup(func() {
		// The browser may hang up before it answers.
		_, _ = s.try("browser.close", "{}")
		_ = socket.CloseNow()
	})

	var tab struct{ Context string }
	if err := json.Unmarshal(s.call(t, "browsingContext.create", `{"type": "tab"}`), &tab); err != nil {
		t.Fatal(err)
	}
	s.tab = toJSON(tab.Context)
	s.call(t, "session.subscribe",
		`{"events": ["log.entryAdded", "network.beforeRequestSent"], "contexts": [%s]}`, s.tab)
	// The protocol has no event for what the page's security policy blocks.
	const listener = "() => addEventListener('securitypolicyviolation', " +
		"(e) => console.error('blocked: ' + e.blockedURI))"
	s.call(t, "script.addPreloadScript", `{"functionDeclaration": %s}`, toJSON(listener))
	return s
}

func toJSON[T string | []string](value T) string {
	text, _ := json.Marshal(value) // it cannot fail on strings
	return string(text)
}

// try sends a command, and records the events that come before its answer.
func (s *session) try(method, params string) (json.RawMessage, error) {
	s.commands++
	command := fmt.Appendf(nil, `{"id": %d, "method": %q, "params": %s}`, s.commands, method, params)
	if err := s.socket.Write(s.ctx, websocket.MessageText, command); err != nil {
		return nil, err
	}
	for {
		var m message
		if err := wsjson.Read(s.ctx, s.socket, &m); err != nil {
			return nil, err
		}
		switch {
		case m.Error != "":
			return nil, fmt.Errorf("%s: %s", m.Error, m.Message)
		case m.ID == s.commands:
			return m.Result, nil
		case m.Method == "log.entryAdded":
			s.complaints = append(s.complaints, m.Params.Text)
		case m.Method == "network.beforeRequestSent" && !strings.HasPrefix(m.Params.Request.URL, "data:"):
			// A data: address holds its own content, so nothing is fetched for it.
			s.requests = append(s.requests, m.Params.Request.URL)
		}
	}
}

// call sends a command whose parameters are formatted as by Printf.
func (s *session) call(t *testing.T, method, params string, args ...any) json.RawMessage {
	t.Helper()
	result, err := s.try(method, fmt.Sprintf(params, args...))
	if err != nil {
		t.Fatalf("%s: %v", method, err)
	}
	return result
}

// drain returns what has been recorded since it was last called.
func (s *session) drain() (complaints, requests []string) {
	complaints, requests, s.complaints, s.requests = s.complaints, s.requests, nil, nil
	return complaints, requests
}

func (s *session) navigate(t *testing.T, address string, width, height int) {
	t.Helper()
	s.call(t, "browsingContext.setViewport", `{"context": %s, "viewport": {"width": %d, "height": %d}}`,
		s.tab, width, height)
	s.call(t, "browsingContext.navigate", `{"context": %s, "url": %s, "wait": "complete"}`, s.tab, toJSON(address))
}

// goBack returns to the page before, which has the given address.
func (s *session) goBack(t *testing.T, address string) {
	t.Helper()
	s.call(t, "browsingContext.traverseHistory", `{"context": %s, "delta": -1}`, s.tab)
	// A script fails if it runs while one page replaces the other.
	arrived := "location.href === " + toJSON(address) + " && document.readyState === 'complete'"
	for text := ""; text != "true"; text, _ = s.evaluate(arrived) {
		if err := s.ctx.Err(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// evaluate returns an expression of JavaScript as text. It waits for one that is a promise.
func (s *session) evaluate(expression string) (string, error) {
	script := toJSON("Promise.resolve((" + expression + ")).then(String)")
	params := fmt.Sprintf(`{"expression": %s, "target": {"context": %s}, "awaitPromise": true}`, script, s.tab)
	answer, err := s.try("script.evaluate", params)
	if err != nil {
		return "", err
	}
	var outcome struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	if err := json.Unmarshal(answer, &outcome); err != nil {
		return "", err
	}
	if outcome.ExceptionDetails != nil {
		return "", fmt.Errorf("%s in %s", outcome.ExceptionDetails.Text, expression)
	}
	return outcome.Result.Value, nil
}

// typeKeys presses and lets go each key in turn.
func (s *session) typeKeys(t *testing.T, keys string) {
	t.Helper()
	var actions []string
	for _, key := range keys {
		for _, kind := range []string{"keyDown", "keyUp"} {
			actions = append(actions, fmt.Sprintf(`{"type": %q, "value": %s}`, kind, toJSON(string(key))))
		}
	}
	s.call(t, "input.performActions", `{"context": %s, "actions": [{"type": "key", "id": "keys", "actions": [%s]}]}`,
		s.tab, strings.Join(actions, ", "))
}
