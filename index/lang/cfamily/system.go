package cfamily

import (
	"path"
	"strings"

	"github.com/archls/archls/index/lang"
)

var (
	systemNames = lang.WordSet(`aio alloca ar assert byteswap complex conio cpio cpuid crypt ctype direct dirent dlfcn elf endian err errno error
		execinfo fcntl features fenv float fmtmsg fnmatch fts ftw getopt glob grp iconv ifaddrs immintrin intrin inttypes io iso646
		langinfo libgen libintl limits link locale malloc math memory mntent monetary mqueue ndbm netdb nl_types obstack paths poll
		process pthread pty pwd regex resolv sched search semaphore setjmp shadow signal spawn stdalign stdarg stdatomic stdbit
		stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string strings syscall sysexits syslog tar tchar termios tgmath
		threads time uchar ucontext ulimit unistd utime utmp utmpx wchar wctype windows winsock winsock2 wordexp ws2tcpip`)
	systemFolders = lang.WordSet("sys arpa netinet bits machine mach linux asm")
)

// isSystem reports whether the C or C++ library, POSIX or a common system has a header of this name.
func isSystem(name string) bool {
	if folder, _, nested := strings.Cut(name, "/"); nested {
		return systemFolders[folder] || name == "net/if.h"
	}
	return path.Ext(name) == "" || systemNames[strings.TrimSuffix(name, ".h")]
}

// isStandIn reports whether a path lies where projects keep substitutes for other people's headers.
func isStandIn(file string) bool {
	return lang.InFolder(strings.ToLower(file), "compat", "compatibility", "shim", "shims", "stub", "stubs", "mock", "mocks", "fake", "fakes",
		"win32", "windows", "msvc", "mingw", "polyfill", "missing")
}
