//go:build cgo

package display

import (
	"math"
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/mathgl/mgl32"
)

// Points is a cloud of points to draw.
type Points struct {
	// Vertices names a buffer with four floats a point: x, y, z and an index into Colours.
	Vertices uint32
	// Command names a buffer that holds an indirect draw's count of vertices,
	// count of instances, first vertex and first instance.
	Command        uint32
	ViewProjection mgl32.Mat4
	// Colours is the light that one point adds to one pixel, with the depth of its dust in alpha.
	Colours [8][4]float32
	Sky     [4]float32
	// Sparsity is the number of pixels for each point. Few points are drawn softer.
	Sparsity float32
	// Blended draws each point over those before it, which should be further
	// away. Otherwise their light adds up.
	Blended bool
}

// mostBlur is the smallest mipmap that softens the points.
const mostBlur = 2

// Painter draws points into a texture of floats, and tone-maps that to a screen.
type Painter struct {
	screen                *Screen
	stars, drops, develop program
	light                 Texture
	indirect              bool
}

// NewPainter returns a painter, which lasts as long as the screen.
func (s *Screen) NewPainter() (p *Painter, err error) {
	p = &Painter{screen: s}
	for name, linked := range map[string]*program{"stars": &p.stars, "drops": &p.drops, "develop": &p.develop} {
		if *linked, err = link(name); err != nil {
			return nil, err
		}
	}
	p.indirect = supports("GL_ARB_draw_indirect")

	var vertexArray uint32
	gl.GenVertexArrays(1, &vertexArray)
	gl.BindVertexArray(vertexArray)
	return p, check("preparing to draw points")
}

// Draw replaces the screen's picture with the points.
func (p *Painter) Draw(points *Points) error {
	if size := p.screen.Size(); size != p.light.size {
		if err := p.light.allocate(gl.RGBA16F, size); err != nil {
			return err
		}
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_NEAREST)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, mostBlur)
	}
	p.light.drawInto()
	gl.Clear(gl.COLOR_BUFFER_BIT)
	p.prepare(points)
	p.drawPoints(points)

	if err := p.screen.beginPicture(); err != nil {
		return err
	}
	gl.BindTexture(gl.TEXTURE_2D, p.light.name)
	gl.GenerateMipmap(gl.TEXTURE_2D)
	gl.UseProgram(uint32(p.develop))
	gl.Uniform3fv(p.develop.uniform("sky"), 1, &points.Sky[0])
	blur := min(max(math.Round(1.8+0.4*math.Log2(float64(points.Sparsity))), 1), mostBlur)
	gl.Uniform1f(p.develop.uniform("blur"), float32(blur))
	gl.DrawArrays(gl.TRIANGLES, 0, 3)
	return nil
}

func (p *Painter) prepare(points *Points) {
	shaders := p.stars
	if points.Blended {
		shaders = p.drops
		gl.Enable(gl.PROGRAM_POINT_SIZE)
		gl.BlendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ZERO)
	} else {
		gl.Disable(gl.PROGRAM_POINT_SIZE)
		gl.BlendFunc(gl.ONE, gl.ONE)
	}
	gl.UseProgram(uint32(shaders))
	gl.UniformMatrix4fv(shaders.uniform("viewProjection"), 1, false, &points.ViewProjection[0])
	gl.Uniform4fv(shaders.uniform("colours"), int32(len(points.Colours)), &points.Colours[0][0])
	gl.Uniform1f(shaders.uniform("sparsity"), points.Sparsity)
}

func (p *Painter) drawPoints(points *Points) {
	gl.BindBuffer(gl.ARRAY_BUFFER, points.Vertices)
	gl.VertexAttribPointerWithOffset(0, 4, gl.FLOAT, false, 0, 0)
	gl.EnableVertexAttribArray(0)
	gl.Enable(gl.BLEND)
	if p.indirect {
		gl.BindBuffer(gl.DRAW_INDIRECT_BUFFER, points.Command)
		gl.DrawArraysIndirect(gl.POINTS, nil)
	} else { // The count must come back to the host.
		var count int32
		gl.BindBuffer(gl.COPY_READ_BUFFER, points.Command)
		gl.GetBufferSubData(gl.COPY_READ_BUFFER, 0, int(unsafe.Sizeof(count)), gl.Ptr(&count))
		gl.DrawArrays(gl.POINTS, 0, count)
	}
	gl.Disable(gl.BLEND)
	gl.DisableVertexAttribArray(0)
}
