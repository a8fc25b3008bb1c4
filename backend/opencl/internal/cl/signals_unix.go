//go:build darwin || linux

package cl

import (
	"strings"
	"sync"
	"syscall"
	"unsafe"

	"github.com/kiln/kiln/internal/ffi"
)

// ignored is SIG_IGN.
const ignored = 1

// handlers is the state of the process while drivers are being guarded.
var handlers struct {
	sync.Mutex
	guards int
	saved  [32]sigaction
}

var libc = sync.OnceValue(func() (fns struct{ sigaction, dladdr ffi.Func }) {
	// Both are in every C library; the callers allow for their absence.
	fns.sigaction, _ = ffi.Process().Lookup("sigaction")
	fns.dladdr, _ = ffi.Process().Lookup("dladdr")
	return fns
})

// GuardSignals notes the process's signal handlers, and returns a function that
// puts them back. Drivers built on LLVM replace them when they start up or
// compile, after which a nil dereference in Go is fatal. Guards may overlap.
func GuardSignals() (restore func()) {
	if libc().sigaction == 0 {
		return func() {}
	}
	handlers.Lock()
	defer handlers.Unlock()
	if handlers.guards++; handlers.guards == 1 {
		for signal := 1; signal < len(handlers.saved); signal++ {
			handlers.saved[signal] = getAction(signal)
		}
	}
	return restoreSignals
}

func restoreSignals() {
	handlers.Lock()
	defer handlers.Unlock()
	handlers.guards--
	runtimeHandler := handlers.saved[syscall.SIGURG].handler
	for signal := 1; signal < len(handlers.saved); signal++ {
		saved, now := &handlers.saved[signal], getAction(signal)
		switch {
		case now.handler == saved.handler:
			continue
		case now.handler == runtimeHandler, now.handler == ignored:
			// The program has called package os/signal meanwhile.
			*saved = now
			continue
		case signal == int(syscall.SIGFPE) && belongsToPoCL(now.handler):
			// This handler lets a kernel survive an integer division by zero.
			// Go demands that every handler run on the signal stack.
			now.flags |= onStack
			*saved = now
		}
		libc().sigaction.Call3(uintptr(signal), uintptr(unsafe.Pointer(saved)), 0)
	}
}

func getAction(signal int) (action sigaction) {
	libc().sigaction.Call3(uintptr(signal), 0, uintptr(unsafe.Pointer(&action)))
	return action
}

func belongsToPoCL(address uintptr) bool {
	var info struct{ file, base, symbol, start uintptr }
	if libc().dladdr == 0 || int32(libc().dladdr.Call2(address, uintptr(unsafe.Pointer(&info)))) == 0 {
		return false
	}
	return strings.Contains(ffi.GoString(info.file), "libpocl")
}
