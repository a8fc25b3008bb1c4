//go:build !darwin && !linux

package cl

// GuardSignals does nothing on this system.
func GuardSignals() (restore func()) { return func() {} }
