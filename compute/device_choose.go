package compute

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/internal/bridge"
)

// deviceVariable is the environment variable with which a player picks a device.
const deviceVariable = "KILN_DEVICE"

// Want narrows the choice of device. The zero value accepts any.
type Want struct {
	// Types lists the acceptable types, the preferred one first.
	Types []DeviceType
	// Name is a part of the device's name, in any case.
	Name string
	// Backend is the name of the device's backend, as in [PlatformInfo]. It tells
	// apart the entries of a GPU that several backends reach. With it, a device whose
	// whole name is Name comes first, so that the two identify one entry.
	Backend string
	// Extensions must all be present.
	Extensions []string
}

// Open makes a context on the first device of [Rank] that works, and
// [Context.Skipped] says why it took no better one. A device that KILN_DEVICE or
// want.Name asks for gives way only to another that matches the name too.
//
// If several devices are tried and none works, the error matches [ErrNoDevice] and
// each one's failure, and gives them all.
func Open(b Backend, want Want, opts ...ContextOptions) (Context, error) {
	r, err := rank(b, want)
	if err != nil {
		return nil, err
	}
	o, err := option(site{op: "new context"}, opts)
	if err != nil {
		return nil, err
	}
	devices := r.wanted
	if hasName(devices[0], r.favourite) {
		devices = slices.DeleteFunc(devices, func(d Device) bool { return !hasName(d, r.favourite) })
	}
	c, err := openFirst(devices, o)
	if err != nil {
		return nil, err
	}
	c.asContext().explain(r, nil)
	return c, nil
}

// openFirst makes a context on the first of the devices that works.
func openFirst(devices []Device, o ContextOptions) (Context, error) {
	var refused []Skip
	for _, d := range devices {
		c, err := NewContext([]Device{d}, o)
		if err == nil {
			c.asContext().skipped = refused
			return c, nil
		}
		if len(devices) == 1 || wrongOptions(err) {
			return nil, err
		}
		if o.Logger != nil {
			o.Logger.Warn("passed over a device", "device", d.String(), "error", err)
		}
		refused = append(refused, skipDevice(d, err))
	}
	e := site{"open", o.Label}.errorf(ErrNoDevice, "no device works; update or install a driver: %s", describeSkips(refused))
	e.Cause = joinReasons(refused)
	return nil, e
}

// wrongOptions reports whether a context was refused for the caller's own mistake,
// before any driver was asked.
func wrongOptions(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == 0 && (e.Is(ErrArgument) || e.Is(ErrRange))
}

// Choose returns the first device of [Rank].
func Choose(b Backend, want Want) (Device, error) {
	devices, err := Rank(b, want)
	if err != nil {
		return nil, err
	}
	return devices[0], nil
}

// Rank lists the available devices of all platforms that satisfy want, the best
// first: in the order of want.Types, then GPUs before accelerators before CPUs,
// discrete before integrated, in package auto's order of backends, and by compute
// units times clock. Devices older than OpenCL 1.2 come last.
//
// Unless want has a Name, devices whose name contains the environment variable
// KILN_DEVICE come before all others, and it is an error if no real device has
// such a name.
//
// The list is never empty. The error matches [ErrNoDevice], and says whether the
// library, a driver or a matching device is missing.
func Rank(b Backend, want Want) ([]Device, error) {
	r, err := rank(b, want)
	if err != nil {
		return nil, err
	}
	return r.wanted, nil
}

// A ranking is a backend's devices as one [Want] sees them.
type ranking struct {
	want      Want
	favourite string
	// all is in the backend's order, and wanted has the best first.
	all, wanted []Device
	// absent lists the backends and platforms that gave no device.
	absent []Skip
	places map[driver.Device]int
}

func rank(b Backend, want Want) (*ranking, error) {
	at := site{op: "choose device"}
	if err := checkDeviceTypes(at, want.Types); err != nil {
		return nil, err
	}
	r := &ranking{want: want, favourite: want.favourite()}
	if err := r.findDevices(at, b); err != nil {
		return nil, err
	}
	known := slices.ContainsFunc(r.all, func(d Device) bool {
		return hasName(d, r.favourite) || d.asDevice().Platform().Info().Simulated
	})
	if !known {
		return nil, at.errorf(ErrNoDevice, "%s=%q names no device; unset it, or use a part of one of: %s%s",
			deviceVariable, r.favourite, list(r.all), r.absences())
	}
	r.wanted = slices.DeleteFunc(slices.Clone(r.all), func(d Device) bool { return want.objection(d) != "" })
	if len(r.wanted) == 0 {
		return nil, at.errorf(ErrNoDevice, "no device matches; ask for less, or install a driver for one that does: %s%s",
			want.objections(r.all), r.absences())
	}
	r.sort(r.wanted)
	return r, nil
}

// findDevices lists the devices of the platforms that work, and fails only if
// there are none.
func (r *ranking) findDevices(at site, b Backend) error {
	platforms, err := listPlatforms(at, b)
	if err != nil {
		return err
	}
	if composite, ok := b.(bridge.Composite); ok {
		survey := composite.Survey(bridge.Key{})
		r.places = survey.Places
		for _, a := range survey.Absent {
			r.absent = append(r.absent, Skip{Backend: a.Backend, Reason: a.Reason})
		}
	}
	for _, p := range platforms {
		devices, err := p.Devices()
		if r.all = append(r.all, devices...); err != nil {
			r.absent = append(r.absent, Skip{Backend: cmp.Or(p.asPlatform().Info().Backend, b.Name()), Reason: err})
		}
	}
	if len(r.all) > 0 {
		return nil
	}
	e := at.errorf(ErrNoDevice, "the %s backend has no device (platforms: %s); install the driver for your GPU or CPU%s",
		b.Name(), cmp.Or(list(platforms), "none"), r.absences())
	e.Cause = joinReasons(r.absent)
	return e
}

// absences is the end of an error about a device that was not found.
func (r *ranking) absences() string {
	if len(r.absent) == 0 {
		return ""
	}
	return "; " + describeSkips(r.absent)
}

// favourite returns the part of a name that KILN_DEVICE asks for. A Name overrides it.
func (w Want) favourite() string {
	if w.Name != "" {
		return ""
	}
	return strings.TrimSpace(os.Getenv(deviceVariable))
}

func hasName(d Device, part string) bool {
	return strings.Contains(strings.ToLower(d.asDevice().Info().Name), strings.ToLower(part))
}

// objection says why the device will not do, or nothing.
func (w Want) objection(d Device) string {
	info := d.asDevice().Info()
	switch {
	case !info.Available:
		return cmp.Or(info.UnavailableReason, "is not available")
	case typeRank(info, w.Types) < 0:
		return "is not of type " + list(w.Types)
	case w.Backend != "" && !strings.EqualFold(w.Backend, d.asDevice().Platform().Info().Backend):
		return fmt.Sprintf("is not of the backend %q", w.Backend)
	case !hasName(d, w.Name):
		return fmt.Sprintf("has no %q in its name", w.Name)
	}
	for _, name := range w.Extensions {
		if !info.HasExtension(name) {
			return "lacks " + name
		}
	}
	return ""
}

func (w Want) objections(devices []Device) string {
	reasons := make([]string, len(devices))
	for i, d := range devices {
		reasons[i] = d.String() + " " + w.objection(d)
	}
	return strings.Join(reasons, "; ")
}

func (r *ranking) sort(devices []Device) {
	slices.SortStableFunc(devices, func(a, b Device) int { return slices.Compare(r.cost(a), r.cost(b)) })
}

// cost is a device's sort key.
func (r *ranking) cost(d Device) []int64 {
	info := d.asDevice().Info()
	penalty := func(bad bool) int64 {
		if bad {
			return 1
		}
		return 0
	}
	return []int64{
		penalty(!hasName(d, r.favourite)),
		penalty(r.want.Backend != "" && !strings.EqualFold(info.Name, r.want.Name)),
		penalty(info.Version.Major == 1 && !info.Version.AtLeast(1, 2)),
		int64(typeRank(info, r.want.Types)),
		penalty(!info.Compiler),
		-int64(slices.Index([]DeviceType{CPU, Accelerator, GPU}, info.Type)),
		penalty(info.UnifiedMemory && info.Type != CPU),
		int64(r.places[d.asDevice()]),
		-int64(info.ComputeUnits) * int64(max(info.ClockMHz, 1)),
		-info.GlobalMemory,
	}
}

func list[T fmt.Stringer](items []T) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.String()
	}
	return strings.Join(texts, ", ")
}
