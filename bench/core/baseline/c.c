// The work of the Go benchmarks in the folder above, in plain C.
// libs: -lOpenCL
#include "bench.h"

BENCH_EMBED(kernels, "core/kernels.cl");

enum { ITEMS = 64, LARGE = 256 << 20 };

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;

static cl_mem new_buffer(cl_mem_flags flags, size_t size) {
	cl_int code, zero = 0;
	cl_mem buffer = clCreateBuffer(context, flags, size, NULL, &code);
	CHECK(code);
	CHECK(clEnqueueFillBuffer(queue, buffer, &zero, sizeof zero, 0, size, 0, NULL, NULL));
	CHECK(clFinish(queue));
	return buffer;
}

static cl_kernel new_kernel(cl_program from, const char *name) {
	cl_int code;
	cl_kernel kernel = clCreateKernel(from, name, &code);
	CHECK(code);
	return kernel;
}

// warm_run does the work once before timing it.
static void warm_run(const char *name, void (*run)(long n, void *state), void *state, double bytes) {
	if (!bench_wanted(name)) return;
	run(1, state);
	bench_run(name, run, state, bytes);
}

struct launches {
	cl_kernel kernel;
	cl_mem buffers[2];
	cl_mem result;
	enum { NO_WAIT, FINISH, READ } wait;
};

static void launch(long n, void *state) {
	struct launches *s = state;
	size_t items = ITEMS;
	for (long i = 0; i < n; i++) {
		cl_float scale = i % 1024;
		cl_int count = ITEMS - i % 2;
		CHECK(clSetKernelArg(s->kernel, 0, sizeof(cl_mem), &s->buffers[i % 2]));
		CHECK(clSetKernelArg(s->kernel, 1, sizeof(cl_mem), &s->buffers[1 - i % 2]));
		CHECK(clSetKernelArg(s->kernel, 2, sizeof scale, &scale));
		CHECK(clSetKernelArg(s->kernel, 3, sizeof count, &count));
		CHECK(clEnqueueNDRangeKernel(queue, s->kernel, 1, NULL, &items, &items, 0, NULL, NULL));
		if (s->wait == FINISH) CHECK(clFinish(queue));
		if (s->wait == READ) CHECK(clEnqueueReadBuffer(queue, s->result, CL_TRUE, 0, 4, &scale, 0, NULL, NULL));
	}
	CHECK(clFinish(queue));
}

static void bench_launches(void) {
	struct launches s = {
		new_kernel(program, "tiny"), {new_buffer(0, 4 * ITEMS), new_buffer(0, 4 * ITEMS)}, new_buffer(0, 4), NO_WAIT,
	};
	warm_run("Launch/changing", launch, &s, 0);
	s.wait = FINISH;
	warm_run("LaunchAndFinish/plain", launch, &s, 0);
	warm_run("LaunchAndFinish/cancellable", launch, &s, 0); // C has only the one way to wait.
	s.wait = READ;
	warm_run("LaunchAndRead", launch, &s, 0);
}

// run_busy returns the seconds that the kernel itself took.
static double run_busy(cl_command_queue profiled, cl_kernel kernel, cl_int steps) {
	size_t one = 1;
	cl_event event;
	cl_ulong start, end;
	CHECK(clSetKernelArg(kernel, 1, sizeof steps, &steps));
	CHECK(clEnqueueNDRangeKernel(profiled, kernel, 1, NULL, &one, NULL, 0, NULL, &event));
	CHECK(clFinish(profiled));
	CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
	CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
	CHECK(clReleaseEvent(event));
	return (end - start) * 1e-9;
}

static void bench_wait(cl_command_queue profiled, cl_kernel kernel, double milliseconds) {
	enum { TRIAL = 1 << 22 };
	char name[32], more[64];
	snprintf(name, sizeof name, "Wait/%gms", milliseconds);
	if (!bench_wanted(name)) return;
	double shortest = 1e9;
	for (int i = 0; i < 3; i++) {
		double seconds = run_busy(profiled, kernel, TRIAL);
		if (seconds < shortest) shortest = seconds;
	}
	cl_int steps = TRIAL * milliseconds / 1e3 / shortest;
	long n = 0;
	double running = 0, elapsed, cpu = bench_cpu(), start = bench_now();
	do {
		running += run_busy(profiled, kernel, steps);
		n++;
	} while ((elapsed = bench_now() - start) < bench_seconds);
	snprintf(more, sizeof more, "%.1f %%cpu\t%.1f us-over", 100 * (bench_cpu() - cpu) / elapsed,
	         (elapsed - running) * 1e6 / n);
	bench_report(name, n, elapsed, 0, more);
}

static void bench_waits(void) {
	const double lengths[] = {0.1, 1, 5, 20, 200};
	cl_int code;
	cl_command_queue profiled = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &code);
	CHECK(code);
	cl_kernel kernel = new_kernel(program, "busy");
	cl_mem state = new_buffer(0, 4);
	CHECK(clSetKernelArg(kernel, 0, sizeof state, &state));
	for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) bench_wait(profiled, kernel, lengths[i]);
}

struct binary {
	size_t size;
	unsigned char *bytes;
};

static void load_binary(long n, void *state) {
	struct binary *b = state;
	for (long i = 0; i < n; i++) {
		cl_int code;
		const unsigned char *bytes = b->bytes;
		cl_program loaded = clCreateProgramWithBinary(context, 1, &device, &b->size, &bytes, NULL, &code);
		CHECK(code);
		CHECK(clBuildProgram(loaded, 1, &device, "", NULL, NULL));
		CHECK(clReleaseKernel(new_kernel(loaded, "tiny")));
		CHECK(clReleaseProgram(loaded));
	}
}

// The binary is in memory here, while Kiln finds, reads and checks a file.
static void bench_warm_build(void) {
	struct binary b;
	CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof b.size, &b.size, NULL));
	b.bytes = malloc(b.size);
	CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof b.bytes, &b.bytes, NULL));
	warm_run("WarmBuild", load_binary, &b, 0);
	free(b.bytes);
}

struct transfer {
	cl_mem buffer, other;
	unsigned char *host;
	size_t size;
};

static void copy(long n, void *state) {
	struct transfer *t = state;
	for (long i = 0; i < n; i++) CHECK(clEnqueueCopyBuffer(queue, t->other, t->buffer, 0, 0, t->size, 0, NULL, NULL));
	CHECK(clFinish(queue));
}

static void write_buffer(long n, void *state) {
	struct transfer *t = state;
	for (long i = 0; i < n; i++) CHECK(clEnqueueWriteBuffer(queue, t->buffer, CL_TRUE, 0, t->size, t->host, 0, NULL, NULL));
	CHECK(clFinish(queue));
}

static void read_buffer(long n, void *state) {
	struct transfer *t = state;
	for (long i = 0; i < n; i++) CHECK(clEnqueueReadBuffer(queue, t->buffer, CL_TRUE, 0, t->size, t->host, 0, NULL, NULL));
}

static unsigned char *touched(unsigned char *data) {
	for (size_t i = 0; i < LARGE; i++) data[i] = (unsigned char)i;
	return data;
}

static void bench_transfers(void) {
	struct transfer t = {new_buffer(0, LARGE), new_buffer(0, LARGE), touched(malloc(LARGE)), LARGE};
	warm_run("DeviceCopy", copy, &t, 2.0 * LARGE);
	warm_run("Ordinary256MiB/write", write_buffer, &t, LARGE);
	warm_run("Ordinary256MiB/read", read_buffer, &t, LARGE);

	struct transfer small = {new_buffer(0, 4 << 10), NULL, t.host, 4 << 10};
	struct transfer medium = {new_buffer(0, 1 << 20), NULL, t.host, 1 << 20};
	warm_run("Upload/4KiB", write_buffer, &small, small.size);
	warm_run("Upload/1MiB", write_buffer, &medium, medium.size);
	free(t.host);

	cl_int code;
	cl_mem pinned = new_buffer(CL_MEM_ALLOC_HOST_PTR, LARGE);
	t.host = clEnqueueMapBuffer(queue, pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, LARGE, 0, NULL, NULL, &code);
	CHECK(code);
	touched(t.host);
	warm_run("Pinned256MiB/write", write_buffer, &t, LARGE);
	warm_run("Pinned256MiB/read", read_buffer, &t, LARGE);
}

int main(int argc, char **argv) {
	cl_int code;
	bench_init(argc, argv, "C");
	device = bench_device();
	context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
	CHECK(code);
	queue = clCreateCommandQueue(context, device, 0, &code);
	CHECK(code);
	program = bench_build(context, device, kernels);

	bench_launches();
	bench_waits();
	bench_warm_build();
	bench_transfers();
}
