// The work of splat_test.go in plain C, with the same kernels.
// libs: -lOpenCL -lm
#include <math.h>

#include "bench.h"

BENCH_EMBED(matrix_h, "../kernellib/kiln/matrix.h");
BENCH_EMBED(noise_h, "../kernellib/kiln/noise.h");
BENCH_EMBED(random_h, "../kernellib/kiln/random.h");
BENCH_EMBED(frame_h, "../examples/particles/kernels/frame.h");
BENCH_EMBED(galaxy_cl, "../examples/particles/kernels/galaxy.cl");

enum { STEPPED = 1 << 24, WIDTH = 1920, HEIGHT = 1080, TINTS = 8, GROUP = 256, MENDING_FRAMES = 601 };
static const cl_float seconds = 1.0f / 60;
static const size_t counts_size = sizeof(cl_uint) * WIDTH * HEIGHT * TINTS;

typedef struct {
	cl_float4 origin, direction;
	cl_float strength;
} Attractor;

typedef struct {
	cl_float view_projection[16];
	cl_uint width, height;
} Lens;

typedef struct {
	cl_context context;
	cl_command_queue queue;
	cl_kernel place, step, splat;
	cl_mem positions, velocities, counts, from, to;
	cl_uint n, frame;
} State;

#define SET(kernel, index, value) CHECK(clSetKernelArg(kernel, index, sizeof(value), &(value)))

// build joins the sources, headers first, and turns their #include lines into comments.
static cl_program build(cl_context context, cl_device_id device) {
	static char source[1 << 17];
	snprintf(source, sizeof source, "%s%s%s%s%s", matrix_h, noise_h, random_h, frame_h, galaxy_cl);
	for (char *line; (line = strstr(source, "#include"));) memcpy(line, "//", 2);
	return bench_build(context, device, source);
}

static cl_kernel new_kernel(cl_program program, const char *name) {
	cl_int code;
	cl_kernel kernel = clCreateKernel(program, name, &code);
	CHECK(code);
	return kernel;
}

static cl_mem new_buffer(State *s, size_t size) {
	cl_int code;
	cl_mem buffer = clCreateBuffer(s->context, CL_MEM_READ_WRITE, size, NULL, &code);
	CHECK(code);
	return buffer;
}

static void launch(State *s, cl_kernel kernel, size_t items) {
	size_t local = GROUP, global = (items + GROUP - 1) / GROUP * GROUP;
	CHECK(clEnqueueNDRangeKernel(s->queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));
}

static void place(State *s, cl_uint first, cl_uint stride, cl_float time) {
	SET(s->place, 3, first);
	SET(s->place, 4, stride);
	SET(s->place, 5, time);
	launch(s, s->place, s->n / stride + 1);
}

// new_galaxy places n particles, and sets the arguments that never change.
static void new_galaxy(State *s, cl_uint n) {
	s->n = n;
	s->positions = new_buffer(s, n * sizeof(cl_float4));
	s->velocities = new_buffer(s, n * sizeof(cl_float4));
	const cl_kernel kernels[] = {s->place, s->step, s->splat};
	const Attractor none = {0};
	for (int i = 0; i < 3; i++) {
		SET(kernels[i], 0, s->positions);
		SET(kernels[i], 1, s->velocities);
		SET(kernels[i], 2, n);
		if (kernels[i] == s->place) continue;
		SET(kernels[i], 3, none);
		SET(kernels[i], 4, seconds);
	}
	place(s, 0, 1, 0);
}

static void run_step(long n, void *state) {
	State *s = state;
	for (long i = 0; i < n; i++) launch(s, s->step, s->n);
	CHECK(clFinish(s->queue));
}

static void run_copy(long n, void *state) {
	State *s = state;
	for (long i = 0; i < n; i++) CHECK(clEnqueueCopyBuffer(s->queue, s->from, s->to, 0, 0, 32 * s->n, 0, NULL, NULL));
	CHECK(clFinish(s->queue));
}

static void run_splat(long n, void *state) {
	State *s = state;
	const cl_uint zero = 0;
	for (long i = 0; i < n; i++, s->frame++) {
		CHECK(clEnqueueFillBuffer(s->queue, s->counts, &zero, sizeof zero, 0, counts_size, 0, NULL, NULL));
		place(s, s->frame % MENDING_FRAMES, MENDING_FRAMES, s->frame * seconds);
		launch(s, s->splat, s->n);
		CHECK(clFinish(s->queue));
	}
}

static void step_and_copy(State *s) {
	new_galaxy(s, STEPPED);
	run_step(1, s);
	bench_run("GalaxyStep", run_step, s, 64.0 * STEPPED);

	const size_t half = STEPPED * sizeof(cl_float4);
	s->from = new_buffer(s, 2 * half);
	s->to = new_buffer(s, 2 * half);
	CHECK(clEnqueueCopyBuffer(s->queue, s->positions, s->from, 0, 0, half, 0, NULL, NULL));
	CHECK(clEnqueueCopyBuffer(s->queue, s->velocities, s->from, 0, half, half, 0, NULL, NULL));
	run_copy(1, s);
	bench_run("GalaxyCopy", run_copy, s, 64.0 * STEPPED);

	const cl_mem buffers[] = {s->positions, s->velocities, s->from, s->to};
	for (int i = 0; i < 4; i++) CHECK(clReleaseMemObject(buffers[i]));
}

// lens looks at the origin from a distance and a pitch. Splatting ignores the depth row.
static Lens lens(float distance, float pitch) {
	float focal = 1 / tanf(0.55f / 2), c = cosf(pitch), s = sinf(pitch);
	return (Lens){{focal * HEIGHT / WIDTH, 0, 0, 0, 0, focal * c, 0, -s, 0, -focal * s, 0, -c, 0, 0, 0, distance},
	              WIDTH, HEIGHT};
}

static double count_shown(State *s) {
	static cl_uint counts[WIDTH * HEIGHT * TINTS];
	CHECK(clEnqueueReadBuffer(s->queue, s->counts, CL_TRUE, 0, counts_size, counts, 0, NULL, NULL));
	double shown = 0;
	for (size_t i = 0; i < WIDTH * HEIGHT * TINTS; i++) shown += counts[i];
	return shown;
}

static void splat(State *s, cl_device_id device) {
	cl_device_type type;
	cl_ulong memory;
	CHECK(clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
	CHECK(clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory, &memory, NULL));
	new_galaxy(s, type & CL_DEVICE_TYPE_GPU && memory >= 16ull << 30 ? 250000000 : 1 << 21);
	s->counts = new_buffer(s, counts_size);
	const Lens view = lens(3, 0.6f);
	SET(s->splat, 5, s->counts);
	SET(s->splat, 6, view);
	run_splat(1, s);

	long n;
	double time = bench_time(run_splat, s, &n);
	char more[80];
	snprintf(more, sizeof more, "%.2f %%on-screen\t%u particles", 100 * count_shown(s) / s->n, s->n);
	bench_report("GalaxySplat", n, time, 0, more);
}

int main(int argc, char **argv) {
	bench_init(argc, argv, "C");
	cl_device_id device = bench_device();
	cl_int code;
	State s = {.context = clCreateContext(NULL, 1, &device, NULL, NULL, &code)};
	CHECK(code);
	s.queue = clCreateCommandQueue(s.context, device, 0, &code);
	CHECK(code);
	cl_program program = build(s.context, device);
	s.place = new_kernel(program, "galaxy_place");
	s.step = new_kernel(program, "galaxy_step");
	s.splat = new_kernel(program, "galaxy_splat");

	if (bench_wanted("GalaxyStep") || bench_wanted("GalaxyCopy")) step_and_copy(&s);
	if (bench_wanted("GalaxySplat")) splat(&s, device);
	return 0;
}
