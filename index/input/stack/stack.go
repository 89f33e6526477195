// Package stack reads the stack traces of Python, JavaScript, Java and Go. It knows no workspace.
package stack

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Frame is a call that was under way.
type Frame struct {
	// File has slashes. Java's is made from the class's package.
	File     string
	Line     int
	Function string
}

var (
	colour = regexp.MustCompile(`\x1b\[[0-9;]*m`)
	python = regexp.MustCompile(`File "(.+?)", line (\d+)(?:, in (\S+))?`)
	pytest = regexp.MustCompile(`^(\S+\.py):(\d+):(?: in (\S+)| \w*)?$`)
	java   = regexp.MustCompile(`\bat (?:\S*/)?([\pL\d_$.]+)\.([^.(\s]+)\(([^():]+\.(?:java|kt|scala|groovy)):(\d+)\)`)
	// V8 writes "at f (file:1:2)" or "at file:1:2", Firefox and Safari "f@file:1:2", and Vitest "❯ f file:1:2".
	script = []*regexp.Regexp{
		regexp.MustCompile(`\bat (.+?) \((.+?):(\d+)(?::\d+)?\)`),
		regexp.MustCompile(`\bat (?:async )?()(.+?):(\d+):\d+`),
		regexp.MustCompile(`^\s*([^@\s]*)@(.+?):(\d+):\d+$`),
		regexp.MustCompile(`❯ (?:(\S+) )?(\S+?):(\d+):\d+`),
	}
	golang    = regexp.MustCompile(`^\s*(\S.*\.go):(\d+)(?: \+0x[0-9a-f]+.*)?$`)
	goroutine = regexp.MustCompile(`^\s*goroutine \d+ .*:$`)
	goCall    = regexp.MustCompile(`([^/\s]+)\([^()]*\)$`)
	scheme    = regexp.MustCompile(`^[a-z][a-z-]+://[^/]*`)
)

// Parse returns the frames in a text, innermost first, and those of a cause before those of its effect.
// What stands around them, such as the rest of a log, is passed over.
func Parse(trace string) []Frame {
	var frames, block []Frame
	// Python writes a cause first and its innermost frame last. Java does the opposite, and JavaScript with it.
	outermostFirst, previous := false, ""
	flush := func() {
		if outermostFirst {
			slices.Reverse(block)
			frames = append(frames, block...)
		} else {
			frames = append(block, frames...)
		}
		block = nil
	}
	add := func(file, line, function string, reversed bool) {
		if number, err := strconv.Atoi(line); err == nil && number > 0 {
			block = append(block, Frame{clean(file), number, function})
			outermostFirst = reversed
		}
	}
	for line := range strings.Lines(colour.ReplaceAllString(trace, "")) {
		line = strings.TrimRight(line, " \r\n")
		if goroutine.MatchString(line) && len(block) > 0 { // the others did not panic
			break
		} else if strings.Contains(line, "Traceback (most recent call last)") || strings.Contains(line, "Caused by:") || strings.Contains(line, "[cause]:") {
			flush()
		} else if m := python.FindStringSubmatch(line); m != nil {
			add(m[1], m[2], m[3], true)
		} else if m := pytest.FindStringSubmatch(line); m != nil {
			add(m[1], m[2], m[3], true)
		} else if m := java.FindStringSubmatch(line); m != nil {
			add(path.Join(path.Dir(strings.ReplaceAll(m[1], ".", "/")), m[3]), m[4], m[2], false)
		} else if m := golang.FindStringSubmatch(line); m != nil {
			function := ""
			if call := goCall.FindStringSubmatch(previous); call != nil {
				function = call[1]
			}
			add(m[1], m[2], function, false)
		} else if i := slices.IndexFunc(script, func(form *regexp.Regexp) bool { return form.MatchString(line) }); i >= 0 {
			m := script[i].FindStringSubmatch(line)
			add(m[2], m[3], m[1], false)
		}
		previous = line
	}
	flush()
	return frames
}

func clean(file string) string {
	if site := scheme.FindString(file); site != "" {
		file, _, _ = strings.Cut(file[len(site):], "?")
		if plain, err := url.PathUnescape(file); err == nil {
			file = plain
		}
	}
	return path.Clean(strings.ReplaceAll(file, `\`, "/"))
}
