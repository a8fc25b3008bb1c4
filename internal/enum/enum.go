// Package enum names the values of small enumerations.
package enum

import "strconv"

// Name returns names[v], or a text with the number if v has no name.
func Name[T ~uint8](v T, names ...string) string {
	if int(v) < len(names) {
		return names[v]
	}
	return "invalid(" + strconv.Itoa(int(v)) + ")"
}
