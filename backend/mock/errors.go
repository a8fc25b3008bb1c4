package mock

import (
	"fmt"

	"github.com/kiln/kiln/compute/driver"
)

// errorf makes a driver error of one of the kinds that package driver lists.
func errorf(kind error, format string, args ...any) *driver.Error {
	return &driver.Error{Kind: kind, Detail: fmt.Sprintf(format, args...)}
}
