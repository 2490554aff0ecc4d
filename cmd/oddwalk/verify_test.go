package main

import (
	"encoding/json"
	"strings"
	"testing"
)

type verified struct {
	Claims []struct {
		ID, Verdict    string
		Counterexample struct {
			Command     string
			Left, Right json.RawMessage
		}
	}
}

// refute runs a command that must fail, and returns its claims.
func refute(t *testing.T, args string) (result verified) {
	t.Helper()
	stdout, stderr, code := oddwalk(t, args+" --json")
	if err := json.Unmarshal([]byte(stdout), &result); err != nil || code != exitFailed {
		t.Fatalf("oddwalk %s: exit code %d, %v: %s", args, code, err, stderr)
	}
	return result
}

func TestPrintedFormsFailAndTheirCommandsRepeatIt(t *testing.T) {
	claims := refute(t, "verify --as-printed").Claims
	if len(claims) != 9 {
		t.Errorf("%d claims were mended, want 9", len(claims))
	}
	for _, c := range claims {
		if c.Verdict != "fails" {
			t.Fatalf("%s %s as printed", c.ID, c.Verdict)
		}
		found := c.Counterexample
		again := refute(t, strings.TrimPrefix(found.Command, "oddwalk ")).Claims[0].Counterexample
		if string(again.Left) != string(found.Left) || string(again.Right) != string(found.Right) {
			t.Errorf("%s gives %s and %s, not %s and %s", found.Command, again.Left, again.Right, found.Left,
				found.Right)
		}
	}
}
