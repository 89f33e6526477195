package patch

// A diff is cut into files here, before its hunks are parsed. Only the counts in a hunk's
// header tell its lines from the text around it, so each hunk is held to them: one that does
// not add up is an error, never a shorter change.

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// section is what a diff says of one file.
type section struct {
	// line is where it starts, from 1.
	line int
	// names follows "diff --git", and extended holds the header lines below that.
	names    string
	extended []string
	// before and after follow "---" and "+++".
	before, after string
	hunks         []string
}

var (
	hunkHeader     = regexp.MustCompile(`^@@ -\d{1,9}(?:,(\d{1,9}))? \+\d{1,9}(?:,(\d{1,9}))? @@`)
	extendedHeader = regexp.MustCompile(`^(?:(?:old|new|new file|deleted file) mode |(?:rename|copy) (?:from|to) |(?:dis)?similarity index |index |Binary files |GIT binary patch)`)
	combinedHeader = regexp.MustCompile(`^(?:diff --cc |diff --combined |@@@+ -\d)`)
	mergeHeader    = regexp.MustCompile(`^Merge: [0-9a-f]+ [0-9a-f]+`)
	changedWords   = regexp.MustCompile(`\[-.*-\]|\{\+.*\+\}|^~$`)
	// separator may follow a hunk: the next file's header, a mail's signature or a MIME boundary.
	separator = regexp.MustCompile(`^(?:--- |-- ?$|---+)`)

	// These stand for a whole file, outside git's headers.
	binaryPair      = regexp.MustCompile(`^Binary files (.+) and (.+) differ$`)
	binaryMercurial = regexp.MustCompile(`^Binary file (.+) has changed$`)
	submoduleLog    = regexp.MustCompile(`^Submodule (.+) [0-9a-f]+\.\.\.?[0-9a-f]+`)
)

const (
	binarySubversion = "Cannot display: file marked as a binary type."
	mailSubject      = "Subject: "
	binaryHeader     = "Binary files differ"
	submoduleHeader  = "index " + submoduleMode
	mergeAdvice      = "give the diff against one parent, as `git diff MERGE^ MERGE` writes it"
)

// splitter reads a diff from top to bottom.
type splitter struct {
	lines    []string
	at       int
	sections []*section
	// indexed is the file that Subversion last announced.
	indexed string
}

func split(lines []string) ([]*section, error) {
	s := &splitter{lines: lines}
	for s.at < len(lines) {
		if err := s.step(); err != nil {
			return nil, err
		}
	}
	if merge := slices.IndexFunc(lines, mergeHeader.MatchString); merge >= 0 && len(s.sections) == 0 {
		return nil, fmt.Errorf("line %d: git shows no diff for this merge; %s", merge+1, mergeAdvice)
	}
	return s.sections, nil
}

// peek returns a line from here on, or "" past the end.
func (s *splitter) peek(ahead int) string {
	if s.at+ahead >= len(s.lines) {
		return ""
	}
	return s.lines[s.at+ahead]
}

func (s *splitter) atSides() bool {
	return strings.HasPrefix(s.peek(0), "--- ") && strings.HasPrefix(s.peek(1), "+++ ")
}

// step reads one file, or passes over one line of other text.
func (s *splitter) step() error {
	line := s.peek(0)
	switch {
	case strings.HasPrefix(line, "\x1b["):
		return fmt.Errorf("line %d: it has colour codes; write it with --color=never", s.at+1)
	case combinedHeader.MatchString(line):
		return fmt.Errorf("line %d: it is the combined diff of a merge; %s", s.at+1, mergeAdvice)
	case strings.HasPrefix(line, "diff --git "), s.atSides():
		return s.readFile()
	case strings.HasPrefix(line, mailSubject):
		s.skipMessage()
		return nil
	case hunkHeader.MatchString(line):
		return fmt.Errorf("line %d: this hunk has no file header right above it", s.at+1)
	}
	s.readNotice(line)
	s.at++
	return nil
}

// skipMessage passes over a mail's message, which may quote a diff, if git's own diff follows it.
func (s *splitter) skipMessage() {
	s.at++
	for i, line := range s.lines[s.at:] {
		if strings.HasPrefix(line, mailSubject) {
			return
		}
		if strings.HasPrefix(line, "diff --git ") {
			s.at += i
			return
		}
	}
}

// readNotice reads a line that tells of a file without giving its lines.
func (s *splitter) readNotice(line string) {
	add := func(before, after, header string) {
		s.sections = append(s.sections, &section{line: s.at + 1, before: before, after: after, extended: []string{header}})
	}
	if name, ok := strings.CutPrefix(line, "Index: "); ok {
		s.indexed = name
	}
	if line == binarySubversion {
		add(s.indexed, s.indexed, binaryHeader)
	}
	for _, names := range binaryPair.FindAllStringSubmatch(line, 1) {
		add(names[1], names[2], binaryHeader)
	}
	for _, names := range binaryMercurial.FindAllStringSubmatch(line, 1) {
		add(names[1], names[1], binaryHeader)
	}
	for _, names := range submoduleLog.FindAllStringSubmatch(line, 1) {
		add(names[1], names[1], submoduleHeader)
	}
}

func (s *splitter) readFile() error {
	file := &section{line: s.at + 1}
	if names, ok := strings.CutPrefix(s.peek(0), "diff --git "); ok {
		file.names = names
		for s.at++; extendedHeader.MatchString(s.peek(0)); s.at++ {
			file.extended = append(file.extended, s.peek(0))
		}
	}
	if !s.atSides() {
		if file.lacksHunks() {
			return fmt.Errorf("line %d: no hunk follows this header; is the diff cut short?", file.line)
		}
		s.sections = append(s.sections, file)
		return nil
	}
	file.before = s.peek(0)[len("--- "):]
	file.after = s.peek(1)[len("+++ "):]
	s.at += 2
	for strings.HasPrefix(s.peek(0), "@@ ") {
		hunk, err := s.readHunk()
		if err != nil {
			return err
		}
		file.hunks = append(file.hunks, hunk...)
	}
	if len(file.hunks) == 0 && !isSubversion(file.after) { // which writes these headers for a change of properties too
		if combinedHeader.MatchString(s.peek(0)) {
			return nil // the next step refuses it
		}
		return fmt.Errorf("line %d: no hunk follows this header; is the diff cut short?", s.at)
	}
	s.sections = append(s.sections, file)
	return nil
}

// readHunk returns a hunk's header and its lines, each with its mark.
func (s *splitter) readHunk() ([]string, error) {
	start := s.at
	counts := hunkHeader.FindStringSubmatch(s.peek(0))
	if counts == nil {
		return nil, fmt.Errorf("line %d: a hunk's header has the form `@@ -1,2 +1,3 @@`", start+1)
	}
	hunk, changed := []string{counts[0]}, false
	left := [2]int{lineCount(counts[1]), lineCount(counts[2])}
	for s.at++; s.at < len(s.lines) && max(left[0], left[1]) > 0; s.at++ {
		line := s.peek(0)
		if line == "" { // an editor has trimmed a blank line of context
			line = " "
		}
		if line[0] == '\\' { // "No newline at end of file"
			continue
		}
		if !strings.Contains(" +-", line[:1]) {
			return nil, s.misfit(start)
		}
		for side := range left {
			if onSide(line, side) {
				left[side]--
			}
		}
		hunk = append(hunk, line)
		changed = changed || line[0] != ' '
	}
	if strings.HasPrefix(s.peek(0), `\`) {
		s.at++
	}
	// Blank context at the very end may have been trimmed too, which leaves both sides equally short.
	if !changed || left[0] != left[1] || s.atChangedLine() {
		return nil, s.misfit(start)
	}
	for s.at < len(s.lines) && s.peek(0) == "" {
		s.at++
	}
	return hunk, nil
}

// lineCount reads a count of a hunk's header, which is left out if it is 1.
func lineCount(digits string) int {
	count, err := strconv.Atoi(digits)
	if err != nil {
		return 1
	}
	return count
}

func (s *splitter) atChangedLine() bool {
	line := s.peek(0)
	return strings.HasPrefix(line, "+") || (strings.HasPrefix(line, "-") && !separator.MatchString(line))
}

// misfit says why the hunk at a line does not add up.
func (s *splitter) misfit(start int) error {
	for i, line := range s.lines[start+1:] {
		if hunkHeader.MatchString(line) {
			break
		}
		if changedWords.MatchString(line) {
			return fmt.Errorf("line %d: it marks changed words, not lines; write it without --word-diff", start+i+2)
		}
	}
	return fmt.Errorf("line %d: this hunk does not have the lines that its header counts; was the diff cut short, wrapped or edited?", start+1)
}
