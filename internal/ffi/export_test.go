package ffi

// StepByStep is what Sequence does on systems without assembly.
var StepByStep = stepByStep
