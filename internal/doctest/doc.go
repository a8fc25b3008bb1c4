// Package doctest holds the tests of the Markdown documentation: its Go code
// compiles, and its links lead somewhere.
package doctest
