package editors

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// TestHelix runs Helix in a terminal, with the settings exactly as the manual gives them.
func TestHelix(t *testing.T) {
	helix := need(t, "hx")
	tmux := need(t, "tmux")
	s := newSandbox(t)
	manual, err := os.ReadFile("../docs/editors.md")
	if err != nil {
		t.Fatal(err)
	}
	_, snippet, _ := strings.Cut(string(manual), "```toml\n")
	snippet, _, _ = strings.Cut(snippet, "```")
	s.write("../.config/helix/languages.toml", snippet)
	s.write("docs/note.md", "`refunds.py` and [a link](gone.md)\n")
	s.buildServer()
	s.commit()

	socket := filepath.Join(s.home, "tmux")
	s.run(tmux, "-S", socket, "new-session", "-d", "-x", "120", "-y", "30", helix, "docs/note.md:1:4")
	t.Cleanup(func() { _ = exec.Command(tmux, "-S", socket, "kill-server").Run() })
	await := func(want string, keys ...string) {
		screen := ""
		for end := time.Now().Add(time.Minute); !strings.Contains(screen, want) && time.Now().Before(end); {
			if len(keys) > 0 {
				s.run(tmux, append([]string{"-S", socket, "send-keys"}, keys...)...)
			}
			time.Sleep(300 * time.Millisecond)
			screen = s.run(tmux, "-S", socket, "capture-pane", "-p")
		}
		s.expect(screen, want)
	}
	await("● 1")
	await("1 direct dependent", "Space", "k")
}
