package gl

import (
	"github.com/kiln/kiln/interop/gl/internal/graphics"
	"github.com/kiln/kiln/interop/gl/internal/vulkan"
)

// AddSemaphores gives a link on the external route the semaphores that Mesa's
// software drivers lack.
func (s *Link) AddSemaphores(wrap func(graphics.Shareable) graphics.Shareable, export func() (vulkan.Files, error)) {
	p := as[*externalPath](s.path)
	p.gl, p.vulkan, p.signals, s.route.Blocks = wrap(p.gl), withSemaphores{p.vulkan, export}, true, false
}

type withSemaphores struct {
	exporter
	export func() (vulkan.Files, error)
}

func (w withSemaphores) ExportSemaphore() (vulkan.Files, error) { return w.export() }
