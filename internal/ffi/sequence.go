package ffi

// Step is a call of a function that returns a C int, zero for success. Unused
// arguments are ignored.
type Step struct {
	Func   Func
	Args   [10]uintptr
	Result uintptr
}

// Sequence runs steps in order until one fails, and returns how many succeeded.
// The caller keeps what the arguments point to on the heap and alive.
//
// Where it can, it crosses into C once for all steps, since a crossing costs more
// than a short function does.
func Sequence(steps []Step) int { return sequence(steps) }

func stepByStep(steps []Step) int {
	for i := range steps {
		step := &steps[i]
		if step.Result = step.Func.CallWords(step.Args[:]); int32(step.Result) != 0 {
			return i
		}
	}
	return len(steps)
}
