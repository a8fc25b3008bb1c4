package sim

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/examples/particles/kernels"
)

// fieldOfView is the picture's height, in radians.
const fieldOfView = 0.55

// Camera circles a point. Angles are in radians, and y is up.
type Camera struct {
	Target           mgl32.Vec3
	Distance         float32
	Yaw, Pitch, Roll float32
}

// Move turns the camera about its target, and divides its distance by e^zoom.
func (c *Camera) Move(turn mgl32.Vec2, zoom float32) {
	c.Yaw += turn.X()
	c.Pitch = mgl32.Clamp(c.Pitch+turn.Y(), -math.Pi/2, math.Pi/2)
	c.Distance = mgl32.Clamp(c.Distance*float32(math.Exp(float64(-zoom))), 0.5, 8)
}

// orientation turns the camera's own axes into the scene's. It looks along its -z.
func (c *Camera) orientation() mgl32.Mat3 {
	return mgl32.Rotate3DY(c.Yaw).Mul3(mgl32.Rotate3DX(-c.Pitch)).Mul3(mgl32.Rotate3DZ(c.Roll))
}

func (c *Camera) eye() mgl32.Vec3 { return c.Target.Add(c.orientation().Col(2).Mul(c.Distance)) }

// Lens returns the view for a picture of the given size.
func (c *Camera) Lens(size image.Point) kernels.Lens {
	view := c.orientation().Transpose().Mat4().Mul4(mgl32.Translate3D(c.eye().Mul(-1).Elem()))
	projection := mgl32.Perspective(fieldOfView, float32(size.X)/float32(size.Y), 0.01, 100)
	return kernels.Lens{ViewProjection: projection.Mul4(view), Width: uint32(size.X), Height: uint32(size.Y)}
}

// Attractor returns the line of sight through a place in the picture, whose
// edges are at -1 and 1.
func (c *Camera) Attractor(size image.Point, at mgl32.Vec2, strength float32) kernels.Attractor {
	sight := mgl32.Vec3{at.X() * float32(size.X) / float32(size.Y), at.Y(), -1 / float32(math.Tan(fieldOfView/2))}
	return kernels.Attractor{
		Origin:    compute.Float4(c.eye().Vec4(1)),
		Direction: compute.Float4(c.orientation().Mul3x1(sight.Normalize()).Vec4(0)),
		Strength:  strength,
	}
}
