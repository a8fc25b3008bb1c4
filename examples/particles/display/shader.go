//go:build cgo

package display

import (
	"embed"
	"fmt"
	"strings"

	"github.com/go-gl/gl/v3.3-core/gl"
)

//go:embed shaders
var shaders embed.FS

// program is a linked pair of shaders.
type program uint32

// link builds a program from two files of the folder shaders.
func link(vertex, fragment string) (program, error) {
	p := gl.CreateProgram()
	for name, stage := range map[string]uint32{vertex: gl.VERTEX_SHADER, fragment: gl.FRAGMENT_SHADER} {
		if err := attach(p, stage, "shaders/"+name); err != nil {
			return 0, err
		}
	}
	gl.LinkProgram(p)
	return program(p), outcome(fragment, p, gl.LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog)
}

func attach(p, stage uint32, path string) error {
	text, err := shaders.ReadFile(path)
	if err != nil {
		return err
	}
	source, free := gl.Strs(string(text) + "\x00")
	defer free()
	shader := gl.CreateShader(stage)
	defer gl.DeleteShader(shader)
	gl.ShaderSource(shader, 1, source, nil)
	gl.CompileShader(shader)
	gl.AttachShader(p, shader)
	return outcome(path, shader, gl.COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog)
}

// outcome returns the log of a shader or a program as an error, unless its status is true.
func outcome(name string, object, status uint32, query func(uint32, uint32, *int32),
	readLog func(uint32, int32, *int32, *uint8),
) error {
	var ok, length int32
	if query(object, status, &ok); ok == gl.TRUE {
		return nil
	}
	log := make([]byte, 4096)
	readLog(object, int32(len(log)), &length, &log[0])
	return fmt.Errorf("shader %s: %s", name, strings.TrimSpace(string(log[:length])))
}

// uniform returns the location of a uniform variable.
func (p program) uniform(name string) int32 {
	return gl.GetUniformLocation(uint32(p), gl.Str(name+"\x00"))
}
