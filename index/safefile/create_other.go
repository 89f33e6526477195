//go:build !linux

package safefile

import "os"

func create(file string) (f *os.File, name func() error, err error) { return createNamed(file) }
