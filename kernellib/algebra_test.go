package kernellib_test

import (
	_ "embed"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/kiln/kiln/kernellib"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

//go:embed testdata/algebra.cl
var algebraKernels string

type input struct {
	Angle  float32
	A3, B3 mgl32.Mat3
	A4, B4 mgl32.Mat4
	P, Q   mgl32.Quat
	V      mgl32.Vec3
	Amount float32
}

type output struct {
	Det3                                                                      float32
	Identity3, Mul3, Transpose3, Inverse3, Upper, Rotation3                   mgl32.Mat3
	Identity4, Mul4, Transpose4, Inverse4, Affine, Rotation4                  mgl32.Mat4
	Identity, Sum, Product, Conjugate, Inverse, Unit, Turn, Slerp, FromMatrix mgl32.Quat
	Transform3                                                                mgl32.Vec3
	Transform4                                                                mgl32.Vec4
	Point, Direction, Rotated                                                 mgl32.Vec3
	Det4, Dot, Length                                                         float32
}

// floats lists the numbers in a value. They can be set if the value can.
func floats(v reflect.Value) (all []reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			all = append(all, floats(field)...)
		}
	case reflect.Array:
		for i := range v.Len() {
			all = append(all, floats(v.Index(i))...)
		}
	default:
		all = append(all, v)
	}
	return all
}

func requireNear(t *testing.T, want, got any, what ...any) {
	t.Helper()
	gotFloats := floats(reflect.ValueOf(got))
	for i, w := range floats(reflect.ValueOf(want)) {
		tolerance := 1e-4 * max(1, w.Float(), -w.Float())
		require.InDelta(t, w.Float(), gotFloats[i].Float(), tolerance, "%v: want %v, got %v", what, want, got)
	}
}

// randomInputs have heavy diagonals, which keep inverses and projections well conditioned.
func randomInputs(n int) []input {
	random := rand.New(kernellib.NewRNG(2, 0))
	inputs := make([]input, n)
	for i := range inputs {
		in := &inputs[i]
		for _, number := range floats(reflect.ValueOf(in).Elem()) {
			number.SetFloat(2*random.Float64() - 1)
		}
		in.A3 = in.A3.Add(mgl32.Ident3().Mul(3))
		in.A4, in.B4 = in.A4.Add(mgl32.Ident4().Mul(4)), in.B4.Add(mgl32.Ident4().Mul(5))
		in.Angle, in.Amount = 7*in.Angle, mgl32.Abs(in.Amount)
	}
	return inputs
}

// beside returns q or -q, which is the same rotation: the one nearer to other.
func beside(q, other mgl32.Quat) mgl32.Quat {
	if q.Dot(other) < 0 {
		return q.Scale(-1)
	}
	return q
}

func withMathgl(in input) output {
	unit := in.P.Normalize()
	return output{
		Identity3: mgl32.Ident3(), Mul3: in.A3.Mul3(in.B3), Transpose3: in.A3.Transpose(),
		Det3: in.A3.Det(), Inverse3: in.A3.Inv(), Upper: in.A4.Mat3(), Transform3: in.A3.Mul3x1(in.V),

		Identity4: mgl32.Ident4(), Mul4: in.A4.Mul4(in.B4), Transpose4: in.A4.Transpose(),
		Det4: in.A4.Det(), Inverse4: in.A4.Inv(), Affine: mgl32.Translate3D(in.V.Elem()).Mul4(in.A3.Mat4()),
		Transform4: in.A4.Mul4x1(in.V.Vec4(in.Amount)),
		Point:      mgl32.TransformCoordinate(in.V, in.B4), Direction: mgl32.TransformNormal(in.V, in.A4),

		Identity: mgl32.QuatIdent(), Sum: in.P.Add(in.Q.Scale(in.Amount)), Product: in.P.Mul(in.Q),
		Conjugate: in.P.Conjugate(), Inverse: in.Q.Inverse(), Unit: unit, Dot: in.P.Dot(in.Q), Length: in.P.Len(),
		Turn: mgl32.QuatRotate(in.Angle, in.V.Normalize()), Slerp: mgl32.QuatSlerp(in.P, beside(in.Q, unit), in.Amount),
		Rotation3: unit.Mat4().Mat3(), Rotation4: unit.Mat4(), FromMatrix: unit, Rotated: unit.Rotate(in.V),
	}
}

func TestAlgebraMatchesMathgl(t *testing.T) {
	inputs := randomInputs(100)
	inputs[0].A3 = mgl32.Mat3{1, 2, 3, 2, 4, 6, 0, 1, 5} // singular
	inputs[0].A4 = mgl32.Mat4{1, 2, 3, 4, 2, 4, 6, 8, 0, 1, 5, 2, 7, 1, 1, 3}
	inputs[1].P = mgl32.Quat{}
	inputs[2].Q = inputs[2].P // no arc to follow
	inputs[3].Q = inputs[3].P.Scale(-1)
	for axis := range 3 { // half turns
		inputs[4+axis].P = mgl32.Quat{V: mgl32.Ident3().Col(axis)}
	}
	inputs[7].A4 = mgl32.Perspective(1, 1.5, 0.1, 100)

	d := build(t, algebraKernels)
	for i, got := range run[output](t, d, "algebra", len(inputs), upload(t, d, inputs)) {
		got.FromMatrix = beside(got.FromMatrix, got.Unit)
		want := reflect.ValueOf(withMathgl(inputs[i]))
		for field := range want.NumField() {
			requireNear(t, want.Field(field).Interface(), reflect.ValueOf(got).Field(field).Interface(),
				want.Type().Field(field).Name, i)
		}
	}
}

func testProducts[T any](t *testing.T, d device, kernel string, multiply func(T, T) T, right T, left ...T) {
	t.Helper()
	for i, got := range run[T](t, d, kernel, len(left), upload(t, d, left), right) {
		requireNear(t, multiply(left[i], right), got, kernel, i)
	}
}

func TestMathglValuesPassByValueInArraysAndInStructs(t *testing.T) {
	d, in := build(t, algebraKernels), randomInputs(2)
	testProducts(t, d, "mat3_products", mgl32.Mat3.Mul3, in[0].B3, in[0].A3, in[1].A3, in[1].B3)
	testProducts(t, d, "mat4_products", mgl32.Mat4.Mul4, in[0].B4, in[0].A4, in[1].A4, in[1].B4)
	testProducts(t, d, "quat_products", mgl32.Quat.Mul, in[0].Q, in[0].P, in[1].P, in[1].Q)
	assert.Equal(t, in[:1], run[input](t, d, "echo", 1, in[0]))
}
