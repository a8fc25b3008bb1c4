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
	tally                 *tally // nil if OpenGL cannot
	light                 Texture
	indirect              bool
}

// NewPainter returns a painter, which lasts as long as the screen.
func (s *Screen) NewPainter() (p *Painter, err error) {
	p = &Painter{screen: s}
	for linked, files := range map[*program][2]string{
		&p.stars:   {"stars.vert", "stars.frag"},
		&p.drops:   {"drops.vert", "drops.frag"},
		&p.develop: {"cover.vert", "develop.frag"},
	} {
		if *linked, err = link(files[0], files[1]); err != nil {
			return nil, err
		}
	}
	if p.tally, err = newTally(); err != nil {
		return nil, err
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
	// A tally has a cost for each pixel, which few points do not repay.
	if p.tally == nil || points.Blended || points.Sparsity > 1 {
		p.blend(points)
	} else if err := p.tally.add(points, p.light.size, p.drawPoints); err != nil {
		return err
	}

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

func (p *Painter) blend(points *Points) {
	gl.Clear(gl.COLOR_BUFFER_BIT)
	gl.Enable(gl.BLEND)
	if points.Blended {
		p.drops.useFor(points)
		gl.Enable(gl.PROGRAM_POINT_SIZE)
		gl.BlendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ZERO)
	} else {
		p.stars.useFor(points)
		gl.BlendFunc(gl.ONE, gl.ONE)
	}
	p.drawPoints(points)
	gl.Disable(gl.PROGRAM_POINT_SIZE)
	gl.Disable(gl.BLEND)
}

// useFor makes the program current, and sets those uniforms of the points that it has.
func (p program) useFor(points *Points) {
	gl.UseProgram(uint32(p))
	gl.UniformMatrix4fv(p.uniform("viewProjection"), 1, false, &points.ViewProjection[0])
	gl.Uniform4fv(p.uniform("colours"), int32(len(points.Colours)), &points.Colours[0][0])
	gl.Uniform1f(p.uniform("sparsity"), points.Sparsity)
}

func (p *Painter) drawPoints(points *Points) {
	gl.BindBuffer(gl.ARRAY_BUFFER, points.Vertices)
	gl.VertexAttribPointerWithOffset(0, 4, gl.FLOAT, false, 0, 0)
	gl.EnableVertexAttribArray(0)
	if p.indirect {
		gl.BindBuffer(gl.DRAW_INDIRECT_BUFFER, points.Command)
		gl.DrawArraysIndirect(gl.POINTS, nil)
	} else { // The count must come back to the host.
		var count int32
		gl.BindBuffer(gl.COPY_READ_BUFFER, points.Command)
		gl.GetBufferSubData(gl.COPY_READ_BUFFER, 0, int(unsafe.Sizeof(count)), gl.Ptr(&count))
		gl.DrawArrays(gl.POINTS, 0, count)
	}
	gl.DisableVertexAttribArray(0)
}
