package syntax

// Scopes maps names to values in nested scopes, in constant time. The zero
// value has the outermost scope open.
type Scopes[T any] struct {
	bindings map[string]binding[T]
	hidden   []hidden[T]
	opened   []int // the length of hidden at the start of each inner scope
}

type binding[T any] struct {
	value T
	depth int // from 1
}

type hidden[T any] struct {
	name string
	binding[T]
}

// Open starts an inner scope.
func (s *Scopes[T]) Open() { s.opened = append(s.opened, len(s.hidden)) }

// Close ends the innermost scope.
func (s *Scopes[T]) Close() {
	start := s.opened[len(s.opened)-1]
	for i := len(s.hidden) - 1; i >= start; i-- {
		s.bindings[s.hidden[i].name] = s.hidden[i].binding
	}
	s.hidden, s.opened = s.hidden[:start], s.opened[:len(s.opened)-1]
}

// Depth returns the number of inner scopes that are open.
func (s *Scopes[T]) Depth() int { return len(s.opened) }

// Bind gives name a value in the innermost scope.
func (s *Scopes[T]) Bind(name string, value T) {
	if s.bindings == nil {
		s.bindings = map[string]binding[T]{}
	}
	if len(s.opened) > 0 {
		s.hidden = append(s.hidden, hidden[T]{name, s.bindings[name]})
	}
	s.bindings[name] = binding[T]{value, len(s.opened) + 1}
}

// Find returns name's value, or the zero value, and whether the innermost scope binds it.
func (s *Scopes[T]) Find(name string) (value T, innermost bool) {
	b := s.bindings[name]
	return b.value, b.depth == len(s.opened)+1
}
