//go:build cgo

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"time"
)

// summary is what -json prints.
type summary struct {
	Backend   string `json:"backend"`
	Device    string `json:"device"`
	Route     string `json:"route"`
	Render    string `json:"render"`
	Particles int    `json:"particles"`
	Frames    int    `json:"frames"`
	// MsPerFrame includes waiting for both the kernels and OpenGL to finish.
	MsPerFrame float64 `json:"ms_per_frame"`
	// OnScreen is the share of the live particles that the last frame splatted.
	OnScreen *float64 `json:"on_screen,omitempty"`
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func title(d *demo, frame time.Duration) string {
	return fmt.Sprintf("Kiln %s: %d particles, %.1f ms, %s, route %s",
		d.scene.Name, d.particles, milliseconds(frame), d.device.Name, d.link.Route().Kind)
}

// report writes all that the flags ask for, even if a part fails.
func report(d *demo, times *stopwatch) error {
	return errors.Join(
		save("last frame", d.options.png, d.writePicture),
		save("trace", d.options.trace, d.writeTrace),
		printSummary(d, times))
}

func (d *demo) writePicture(w io.Writer) error {
	picture, err := d.screen.Capture()
	if err != nil {
		return err
	}
	return png.Encode(w, picture)
}

// save writes a file, unless its path is empty, and says where it is.
func save(what, path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var data bytes.Buffer
	err := write(&data)
	if err == nil {
		err = os.WriteFile(path, data.Bytes(), 0o666)
	}
	if err != nil {
		return fmt.Errorf("saving the %s: %w", what, err)
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	say("saved the %s in %s", what, path)
	return nil
}

func printSummary(d *demo, times *stopwatch) error {
	if !d.options.json {
		return nil
	}
	s := summary{
		Backend: d.backend, Device: d.device.Name, Route: d.link.Route().Kind.String(), Render: d.options.render,
		Particles: d.particles, Frames: times.frames, MsPerFrame: milliseconds(times.mean()),
	}
	if splats, ok := d.renderer.(*splatRenderer); ok {
		share, err := splats.onScreen()
		if err != nil {
			return err
		}
		s.OnScreen = &share
	}
	return json.NewEncoder(os.Stdout).Encode(s)
}
