package listing

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/archls/archls/index/model"
)

// rootMarkers are tried in order; for each set the nearest folder wins.
var rootMarkers = [][]string{
	{model.RootFile, ".beadloom", ".git"},
	{"go.work", "go.mod", "package.json", "pyproject.toml", "Cargo.toml"},
}

// FindRoot returns the nearest workspace root at or above folder, or else folder itself.
func FindRoot(folder string) (string, error) {
	for _, markers := range rootMarkers {
		for above := folder; CheckRoot(above) == nil; above = filepath.Dir(above) {
			for _, marker := range markers {
				if _, err := os.Lstat(filepath.Join(above, marker)); err == nil {
					return above, nil
				}
			}
		}
	}
	return folder, CheckRoot(folder)
}

// CheckRoot refuses the folders that are only ever a root by accident.
func CheckRoot(folder string) error {
	home, _ := os.UserHomeDir() // without a home there is none to refuse
	homeInfo, _ := os.Stat(home)
	info, _ := os.Stat(folder) // either may be named through a link
	folder = filepath.Clean(folder)
	if os.SameFile(info, homeInfo) || filepath.Dir(folder) == folder {
		return fmt.Errorf("%s is not a project, and archls does not index it unasked; open a project's folder", folder)
	}
	return nil
}
