//go:build !cgo

package syntax

// The compiler's complaint about this name tells the user what is missing.
var _ = archls_needs_a_C_compiler_on_the_PATH_and_CGO_ENABLED_1
