package suspects

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/change"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/input/stack"
)

// Frame is a frame of a trace that lies in the workspace.
type Frame struct {
	Path     string `json:"path"`
	Line     int    `json:"line"`
	Function string `json:"function"`
}

const (
	// mostFrames bounds the frames that are blamed. Those further out would weigh next to nothing.
	mostFrames = 12
	// callerShare is what a frame weighs against the one inside it, which is nearer to the failure.
	callerShare = 0.25
)

// foreign matches the places of runtimes and libraries, whose files may share a name with the workspace's.
var foreign = regexp.MustCompile(`^node:|^<|(^|/)(node_modules|pkg/mod|go/src/[^./]+|libexec/src|lib/python[\d.]+|Python\d+/Lib)/`)

// fileOf finds the file of the workspace that a frame means.
func fileOf(s *index.Snapshot, written string) (string, bool) {
	// The project itself may be installed, but then under its package's name.
	if _, installed, ok := strings.Cut(written, "-packages/"); ok {
		file, ok := change.FileMeant(installed, s.Named(path.Base(written)))
		return file, ok && (file == installed || strings.HasSuffix(file, "/"+installed))
	} else if foreign.MatchString(strings.TrimPrefix(written, s.Root()+"/")) {
		return "", false
	}
	return change.FileMeant(written, s.Named(path.Base(written)))
}

// readTrace finds the lines that a trace points at.
func (r *ranker) readTrace(snapshot *index.Snapshot, trace string) error {
	frames := stack.Parse(trace)
	if len(frames) == 0 {
		return errors.New("found no stack trace of Python, JavaScript, Java or Go")
	}
	for _, f := range frames {
		file, ok := fileOf(snapshot, f.File)
		if frame := (Frame{file, f.Line, f.Function}); ok && len(r.Frames) < mostFrames && !slices.Contains(r.Frames, frame) {
			r.Frames = append(r.Frames, frame)
		}
	}
	if len(r.Frames) == 0 {
		return fmt.Errorf("no frame of the trace is in a file of the workspace; the innermost is in %s", frames[0].File)
	}
	r.inCode = slices.ContainsFunc(r.Frames, func(f Frame) bool { return !r.isAside(f.Path) })
	weight := 1.0
	for _, f := range r.Frames {
		i := slices.IndexFunc(r.baseFiles, func(s *baseFile) bool { return s.path == f.Path })
		if i < 0 {
			seen, err := snapshot.Read(f.Path)
			if errors.Is(err, index.ErrChanged) { // what is no text has no lines
				return fmt.Errorf("cannot place the trace in %s, since %w; try again", f.Path, err)
			}
			s, err := r.open(f.Path, seen)
			if err != nil {
				return err
			} else if s == nil {
				r.cannot("`%s:%d` is not committed", f.Path, f.Line)
				continue
			}
			i = len(r.baseFiles)
			r.baseFiles = append(r.baseFiles, s)
			s.aside = s.aside && r.inCode
		}
		s := r.baseFiles[i]
		line, found := s.committed(f.Line)
		if !found {
			r.cannot("`%s:%d` is not in `%s`; the line is not committed, or the trace is of another version", f.Path, f.Line, r.base.ID.Short())
			continue
		}
		at := git.Range{First: line, Last: line}
		s.note(inTrace, line, weight)
		s.surround(at, namesIn(s.lines[line-1]), sameFunction, weight)
		s.mark(at, weight)
		weight *= callerShare
	}
	return nil
}
