package graphics

import (
	"fmt"

	"github.com/kiln/kiln/compute/driver"
)

// The targets that images may have. The other five cube faces follow CubeFace.
const (
	Texture1D        = 0x0DE0
	Texture2D        = 0x0DE1
	Texture3D        = 0x806F
	TextureRectangle = 0x84F5
	TextureCubeMap   = 0x8513
	CubeFace         = 0x8515
	Texture1DArray   = 0x8C18
	Texture2DArray   = 0x8C1A
	Renderbuffer     = driver.GLRenderbuffer
)

// Layout is the shape of an image.
type Layout struct {
	// Size counts pixels, then layers, with 1 on unused axes.
	Size           [3]int
	InternalFormat uint32
}

func (l Layout) String() string {
	return fmt.Sprintf("%dx%dx%d %s", l.Size[0], l.Size[1], l.Size[2], FormatName(l.InternalFormat))
}

// Image is a described image.
type Image struct {
	driver.GLImage
	Layout
	Format Format
	// Shadow belongs to the [API].
	Shadow uint32
}

// Bytes is the size of the packed pixels.
func (i *Image) Bytes() int { return i.Size[0] * i.Size[1] * i.Size[2] * i.Format.Compute.PixelSize() }

// IsCubeFace reports whether target is one of the six faces.
func IsCubeFace(target uint32) bool { return target >= CubeFace && target < CubeFace+6 }

// KindOf gives the kind of compute image that stands for a target.
func KindOf(target uint32) (driver.ImageKind, error) {
	switch target {
	case Texture1D:
		return driver.Image1D, nil
	case Texture1DArray:
		return driver.Image1DArray, nil
	case Texture2D, TextureRectangle, Renderbuffer:
		return driver.Image2D, nil
	case Texture2DArray:
		return driver.Image2DArray, nil
	case Texture3D:
		return driver.Image3D, nil
	case TextureCubeMap:
		return 0, Errorf(driver.ErrArgument,
			"a cube map is wrapped face by face; give a target such as GL_TEXTURE_CUBE_MAP_POSITIVE_X")
	}
	if IsCubeFace(target) {
		return driver.Image2D, nil
	}
	return 0, Errorf(driver.ErrUnsupported, "OpenGL target %#04x cannot be shared; use a 1D, 2D, 3D, "+
		"rectangle or array texture, or a cube face, without multisampling", target)
}

// Name says which image this is, for messages.
func Name(image driver.GLImage) string {
	if image.Target == Renderbuffer {
		return fmt.Sprintf("renderbuffer %d", image.Name)
	}
	return fmt.Sprintf("level %d of texture %d", image.Level, image.Name)
}

// NoImage is the error for a name that is no texture or renderbuffer.
func NoImage(image driver.GLImage) error {
	kind := "texture"
	if image.Target == Renderbuffer {
		kind = "renderbuffer"
	}
	return Errorf(driver.ErrArgument, "OpenGL name %d is no %s: it was deleted, never bound, "+
		"or belongs to another context; bind it and give it storage first", image.Name, kind)
}

// WrongTarget is the error for a texture of another kind.
func WrongTarget(image driver.GLImage) error {
	return Errorf(driver.ErrArgument, "texture %d does not have target %#04x; "+
		"set ImageOptions.Target to the one that it was first bound to", image.Name, image.Target)
}

// NoStorage is the error for an image without pixels.
func NoStorage(image driver.GLImage) error {
	return Errorf(driver.ErrArgument, "%s has no storage; give it a size and a format first", Name(image))
}

// Changed is the error for an image that now has another layout.
func Changed(image Image, now Layout) error {
	return Errorf(driver.ErrArgument, "%s changed from %v to %v since it was wrapped; close it and wrap it again",
		Name(image.GLImage), image.Layout, now)
}
