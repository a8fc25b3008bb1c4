//go:build cgo

package main

import (
	"errors"
	"slices"
)

// closers are deferred calls that outlast a function.
type closers []func() error

func (c *closers) add(closer func() error) { *c = append(*c, closer) }

// close makes the calls, the last one first, and forgets them.
func (c *closers) close() (err error) {
	for _, closer := range slices.Backward(*c) {
		err = errors.Join(err, closer())
	}
	*c = nil
	return err
}
