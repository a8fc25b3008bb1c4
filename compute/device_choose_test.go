package compute_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/compute/driver"
)

func deviceInfo(name string, kind compute.DeviceType, edit func(*compute.DeviceInfo)) compute.DeviceInfo {
	info := mock.DefaultDevice()
	info.Name, info.Type, info.UnifiedMemory, info.ComputeUnits = name, kind, false, 8
	if edit != nil {
		edit(&info)
	}
	return info
}

func machine() *mock.Backend {
	return mock.New(mock.Options{Platforms: []mock.Platform{
		{Devices: []compute.DeviceInfo{
			deviceInfo("Big CPU", compute.CPU, func(d *compute.DeviceInfo) { d.ComputeUnits = 999 }),
			deviceInfo("Integrated", compute.GPU, func(d *compute.DeviceInfo) { d.UnifiedMemory, d.ComputeUnits = true, 96 }),
		}},
		{Devices: []compute.DeviceInfo{
			deviceInfo("Small card", compute.GPU, func(d *compute.DeviceInfo) { d.Extensions = []string{"cl_special"} }),
			deviceInfo("Large card", compute.GPU, func(d *compute.DeviceInfo) { d.ComputeUnits = 80 }),
			deviceInfo("Unplugged", compute.GPU, func(d *compute.DeviceInfo) { d.Available = false }),
			deviceInfo("FPGA", compute.Accelerator, nil),
		}},
	}})
}

func TestRank(t *testing.T) {
	for name, c := range map[string]struct {
		env  string
		want compute.Want
		then []string
	}{
		"default":   {then: []string{"Large card", "Small card", "Integrated", "FPGA", "Big CPU"}},
		"types":     {want: compute.Want{Types: []compute.DeviceType{compute.CPU, compute.Accelerator}}, then: []string{"Big CPU", "FPGA"}},
		"name":      {want: compute.Want{Name: "CARD"}, then: []string{"Large card", "Small card"}},
		"extension": {want: compute.Want{Extensions: []string{"cl_special"}}, then: []string{"Small card"}},
		"player":    {env: " cpu ", then: []string{"Big CPU", "Large card", "Small card", "Integrated", "FPGA"}},
		"player cannot widen": {
			env: "cpu", want: compute.Want{Types: []compute.DeviceType{compute.Accelerator}}, then: []string{"FPGA"},
		},
		"a name beats the player": {env: "small", want: compute.Want{Name: "card"}, then: []string{"Large card", "Small card"}},
		"meant for real hardware": {env: "radeon", want: compute.Want{Extensions: []string{"cl_special"}}, then: []string{"Small card"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("KILN_DEVICE", c.env)
			var names []string
			for _, d := range must(compute.Rank(machine(), c.want)) {
				names = append(names, d.Info().Name)
			}
			assert.Equal(t, c.then, names)
		})
	}
}

func TestBackendAndWholeNameIdentifyADevice(t *testing.T) {
	b := mock.New(mock.Options{Platforms: []mock.Platform{{Devices: []compute.DeviceInfo{
		deviceInfo("RTX 4070", compute.GPU, nil),
		deviceInfo("RTX 4070 Ti", compute.GPU, func(d *compute.DeviceInfo) { d.ComputeUnits = 60 }),
	}}}})
	assert.Equal(t, "RTX 4070", must(compute.Choose(b, compute.Want{Name: "RTX 4070", Backend: "mock"})).Info().Name)
	assert.Equal(t, "RTX 4070 Ti", must(compute.Choose(b, compute.Want{Name: "RTX 4070"})).Info().Name)
}

func TestMistypedDeviceVariable(t *testing.T) {
	t.Setenv("KILN_DEVICE", "radeno")
	_, err := compute.Choose(disguise(mock.Options{}), compute.Want{})
	assert.ErrorIs(t, err, compute.ErrNoDevice)
	assert.ErrorContains(t, err, `KILN_DEVICE="radeno" names no device`)
	assert.ErrorContains(t, err, mock.DefaultDevice().Name)
}

func TestNoDriver(t *testing.T) {
	b := mock.New(mock.Options{Platforms: []mock.Platform{}})
	assert.Empty(t, must(compute.Platforms(b)))
	assert.ErrorIs(t, errOf(compute.Open(b, compute.Want{})), compute.ErrNoDevice)
}

type brokenPlatform struct{ driver.Platform }

func (brokenPlatform) Devices() ([]driver.Device, error) { return nil, errors.New("on fire") }

type fixedPlatforms []driver.Platform

func (fixedPlatforms) Name() string                            { return "fixed" }
func (f fixedPlatforms) Platforms() ([]driver.Platform, error) { return f, nil }

func TestBrokenPlatformHidesNoOther(t *testing.T) {
	good := must(mock.New().Platforms())[0]
	assert.Equal(t, mock.DefaultDevice().Name, must(compute.Choose(fixedPlatforms{brokenPlatform{good}, good}, compute.Want{})).Info().Name)
	_, err := compute.Choose(fixedPlatforms{brokenPlatform{good}}, compute.Want{})
	assert.ErrorIs(t, err, compute.ErrNoDevice)
	assert.ErrorContains(t, err, "on fire")
}

func TestDevicesOfTwoPlatformsDoNotMix(t *testing.T) {
	platforms := must(compute.Platforms(machine()))
	first, second := must(platforms[0].Devices())[0], must(platforms[1].Devices())[0]
	assert.ErrorIs(t, errOf(compute.NewContext([]compute.Device{first, second})), compute.ErrArgument)
	c := must(compute.NewContext([]compute.Device{first}))
	defer c.Close()
	assert.ErrorIs(t, errOf(c.NewQueue(compute.QueueOptions{Device: second})), compute.ErrArgument)
}
