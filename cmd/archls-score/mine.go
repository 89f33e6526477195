package main

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// mostCorrectedLines tells a correction from a rewrite, whose old lines need not be untrue.
const mostCorrectedLines = 6

var (
	docExtensions = []string{".md", ".mdx", ".rst", ".adoc"}

	correctionSubject = regexp.MustCompile(`(?i)\b(outdated|out.of.date|stale|obsolete|no longer|renamed|moved|removed|old|` +
		`non-?existent|incorrect|wrong|correct|broken|dead|(fix|update)\b.*\b(path|reference|name|signature|default)s?)\b`)
	// A slip of the pen was never true, so it did not go stale.
	slipSubject = regexp.MustCompile(`(?i)typo|spelling|grammar`)
	hunkHeader  = regexp.MustCompile(`^@@ -(\d+)`)
)

// mine prints the lines that docs-only commits corrected, newest first, as rows to label.
// Whether a line was once true is for the labeller to say.
func (s *scorer) mine(repository string) error {
	c, err := s.open(repository)
	if err != nil {
		return err
	}
	history, err := c.git("", "log", "--no-merges", "--min-parents=1", "--no-renames", "--name-only", "--format=%x00%H %s")
	if err != nil {
		return err
	}
	for _, entry := range strings.Split(history, "\x00")[1:] {
		header, files, _ := strings.Cut(entry, "\n")
		commit, subject, _ := strings.Cut(header, " ")
		tellsOfCorrection := correctionSubject.MatchString(subject) && !slipSubject.MatchString(subject)
		if !tellsOfCorrection || !onlyDocs(lines(strings.TrimSpace(files))) {
			continue
		}
		diff, err := c.git("", "diff-tree", "--patch", "--unified=0", "--no-renames", "--diff-filter=M", commit+"^", commit)
		if err != nil {
			s.printf("# skipped: %v\n", err)
			continue
		}
		s.printCorrection(repository, commit[:hashLength], subject, diff)
	}
	return nil
}

func onlyDocs(files []string) bool {
	isOther := func(file string) bool { return !slices.Contains(docExtensions, path.Ext(file)) }
	return len(files) > 0 && !slices.ContainsFunc(files, isOther)
}

// printCorrection prints a row for each line that a diff removes, with the old and the new words as comments.
func (s *scorer) printCorrection(repository, commit, subject, diff string) {
	var out []string
	file, number, removed := "", 0, 0
	inHunk := false
	for _, line := range lines(diff) {
		hunk := hunkHeader.FindStringSubmatch(line)
		switch {
		case strings.HasPrefix(line, "diff "):
			inHunk = false
		case hunk != nil:
			inHunk = true
			number, _ = strconv.Atoi(hunk[1]) // the pattern admits only digits
		case !inHunk && strings.HasPrefix(line, "--- a/"):
			file = strings.TrimSpace(strings.TrimPrefix(line, "--- a/"))
		case inHunk && strings.HasPrefix(line, "-"):
			out = append(out, strings.Join([]string{repository, commit, file, strconv.Itoa(number)}, "\t"), "#   "+line)
			number++
			removed++
		case inHunk && strings.HasPrefix(line, "+"):
			out = append(out, "#   "+line)
		}
	}
	if removed > 0 && removed <= mostCorrectedLines {
		s.printf("# %s\n%s\n", subject, strings.Join(out, "\n"))
	}
}
