package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Staged is what git's index holds of a file.
type Staged struct {
	ID ID
	// Size, Modified and Changed are those of the file on disk when git last found it to match.
	// git keeps 32 bits of the size, and 0 if it does not know.
	Size              uint32
	Modified, Changed time.Time
}

// pathsPerCall keeps a command line within the limit of every system.
const pathsPerCall = 100

// Filtered returns, of some paths, those that git would pass through a clean filter. It runs none.
func (r *Repository) Filtered(ctx context.Context, paths []string) (map[string]Staged, error) {
	settings := r.filterSettings(ctx)
	if len(settings) == 0 {
		return nil, nil
	}
	staged := map[string]Staged{}
	for some := range slices.Chunk(paths, pathsPerCall) {
		out, err := r.run(ctx, append([]string{"check-attr", "-z", "filter", "--"}, some...)...)
		if err != nil {
			return nil, err
		}
		var filtered []string
		for fields := strings.Split(out, "\x00"); len(fields) > 3; fields = fields[3:] {
			name, driver := fields[0], "filter."+fields[2]
			if slices.Contains(settings, driver+".clean") || slices.Contains(settings, driver+".process") {
				filtered = append(filtered, name)
			}
		}
		if err := r.readStaged(ctx, filtered, staged); err != nil {
			return nil, err
		}
	}
	return staged, nil
}

func (r *Repository) filterSettings(ctx context.Context) []string {
	keys, _ := r.run(ctx, "config", "-z", "--name-only", "--get-regexp", `^filter\.`) // most have none
	return strings.FieldsFunc(keys, func(c rune) bool { return c == 0 })
}

// readStaged reads entries of the form "mode id stage\tpath\0", each with indented lines of details below.
func (r *Repository) readStaged(ctx context.Context, paths []string, staged map[string]Staged) error {
	if len(paths) == 0 {
		return nil
	}
	out, err := r.run(ctx, append([]string{"ls-files", "-z", "--stage", "--debug", "--"}, paths...)...)
	for out != "" {
		var entry, line string
		entry, out, _ = strings.Cut(out, "\x00")
		about, name, _ := strings.Cut(entry, "\t")
		var file Staged
		var mode, stage int
		_, _ = fmt.Sscan(about, &mode, &file.ID, &stage) // what is not read stays zero, which vouches for nothing
		for strings.HasPrefix(out, "  ") {
			line, out, _ = strings.Cut(out, "\n")
			file.readDetail(strings.TrimSpace(line))
		}
		if stage == 0 { // any other is a side of a conflict
			staged[name] = file
		}
	}
	return err
}

func (s *Staged) readDetail(line string) {
	key, value, _ := strings.Cut(line, ": ")
	var first, second int64
	_, _ = fmt.Sscanf(value, "%d:%d", &first, &second) // a size is one number
	switch key {
	case "ctime":
		s.Changed = time.Unix(first, second)
	case "mtime":
		s.Modified = time.Unix(first, second)
	case "size":
		s.Size = uint32(first)
	}
}
