// libs: -lOpenCL -lGL -lX11
// The frames of frame_linux_test.go in plain C, under GLX.
#define GL_GLEXT_PROTOTYPES
#include "bench.h"
#include <CL/cl_gl.h>
#include <GL/glx.h>

BENCH_EMBED(kernels, "gl/kernels.cl");
BENCH_EMBED(vertex_shader, "gl/points.vert");
BENCH_EMBED(fragment_shader, "gl/points.frag");

struct scene {
	cl_command_queue queue;
	cl_kernel advance;
	cl_mem position;
	size_t n;
	// host is null if position is shared, and syncs is set if the driver has cl_khr_gl_event.
	void *host;
	int syncs;
};

static void open_gl(Display *display) {
	int count, wanted[] = {GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, 0};
	int version[] = {GLX_CONTEXT_MAJOR_VERSION_ARB, 3, GLX_CONTEXT_MINOR_VERSION_ARB, 3, 0};
	int size[] = {GLX_PBUFFER_WIDTH, 1, GLX_PBUFFER_HEIGHT, 1, 0};
	GLXFBConfig config = *glXChooseFBConfig(display, DefaultScreen(display), wanted, &count);
	PFNGLXCREATECONTEXTATTRIBSARBPROC create = (void *)glXGetProcAddress((const GLubyte *)"glXCreateContextAttribsARB");
	GLXPbuffer pbuffer = glXCreatePbuffer(display, config, size);
	glXMakeContextCurrent(display, pbuffer, pbuffer, create(display, config, NULL, True, version));

	GLuint target, framebuffer, vertices, program = glCreateProgram();
	glGenRenderbuffers(1, &target);
	glBindRenderbuffer(GL_RENDERBUFFER, target);
	glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 1920, 1080);
	glGenFramebuffers(1, &framebuffer);
	glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
	glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
	glViewport(0, 0, 1920, 1080);
	glGenVertexArrays(1, &vertices);
	glBindVertexArray(vertices);
	const char *texts[] = {vertex_shader, fragment_shader};
	for (int i = 0; i < 2; i++) {
		GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
		glShaderSource(shader, 1, &texts[i], NULL);
		glCompileShader(shader);
		glAttachShader(program, shader);
	}
	glLinkProgram(program);
	glUseProgram(program);
	glEnableVertexAttribArray(0);
	glBlendFunc(GL_ONE, GL_ONE);
}

static void step(struct scene *s, cl_kernel kernel) {
	if (s->host) {
		CHECK(clEnqueueNDRangeKernel(s->queue, kernel, 1, NULL, &s->n, NULL, 0, NULL, NULL));
		CHECK(clEnqueueReadBuffer(s->queue, s->position, CL_TRUE, 0, 16 * s->n, s->host, 0, NULL, NULL));
		glBufferSubData(GL_ARRAY_BUFFER, 0, 16 * s->n, s->host);
		return;
	}
	if (!s->syncs) glFinish();
	CHECK(clEnqueueAcquireGLObjects(s->queue, 1, &s->position, 0, NULL, NULL));
	CHECK(clEnqueueNDRangeKernel(s->queue, kernel, 1, NULL, &s->n, NULL, 0, NULL, NULL));
	CHECK(clEnqueueReleaseGLObjects(s->queue, 1, &s->position, 0, NULL, NULL));
	CHECK(s->syncs ? clFlush(s->queue) : clFinish(s->queue));
}

static void frames(long count, void *state) {
	struct scene *s = state;
	while (count--) {
		step(s, s->advance);
		glClear(GL_COLOR_BUFFER_BIT);
		glDrawArrays(GL_POINTS, 0, s->n);
		glFinish();
	}
}

// measure shares with OpenGL if properties are given, and otherwise copies.
static void measure(const char *name, cl_device_id device, const cl_context_properties *properties, size_t n) {
	if (!bench_wanted(name)) return;
	static char extensions[1 << 14];
	CHECK(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL));
	struct scene s = {.n = n, .host = properties ? NULL : malloc(16 * n), .syncs = strstr(extensions, "cl_khr_gl_event") != NULL};
	GLuint buffer;
	glGenBuffers(1, &buffer);
	glBindBuffer(GL_ARRAY_BUFFER, buffer);
	glBufferData(GL_ARRAY_BUFFER, 16 * n, NULL, GL_DYNAMIC_DRAW);
	glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, NULL);
	glFinish();

	cl_int code;
	cl_context context = clCreateContext(properties, 1, &device, NULL, NULL, &code);
	CHECK(code);
	s.queue = clCreateCommandQueue(context, device, 0, &code);
	s.position = properties ? clCreateFromGLBuffer(context, CL_MEM_READ_WRITE, buffer, &code)
	                        : clCreateBuffer(context, CL_MEM_READ_WRITE, 16 * n, NULL, &code);
	CHECK(code);
	cl_mem velocity = clCreateBuffer(context, CL_MEM_READ_WRITE, 16 * n, NULL, &code);
	cl_program program = bench_build(context, device, kernels);
	cl_kernel both[] = {clCreateKernel(program, "scatter", &code), s.advance = clCreateKernel(program, "advance", &code)};
	for (int i = 0; i < 2; i++) {
		CHECK(clSetKernelArg(both[i], 0, sizeof s.position, &s.position));
		CHECK(clSetKernelArg(both[i], 1, sizeof velocity, &velocity));
	}
	const float dt = 0.01f;
	CHECK(clSetKernelArg(s.advance, 2, sizeof dt, &dt));
	step(&s, both[0]);
	frames(1, &s);
	bench_run(name, frames, &s, 0);
	CHECK(glGetError());

	CHECK(clFinish(s.queue));
	clReleaseKernel(both[0]), clReleaseKernel(both[1]), clReleaseProgram(program);
	clReleaseMemObject(s.position), clReleaseMemObject(velocity);
	clReleaseCommandQueue(s.queue), clReleaseContext(context);
	glDeleteBuffers(1, &buffer);
	free(s.host);
}

int main(int argc, char **argv) {
	bench_init(argc, argv, "C");
	Display *display = XOpenDisplay(NULL);
	if (!display) {
		fprintf(stderr, "the OpenGL baseline needs an X display; run it under xvfb-run\n");
		return 1;
	}
	open_gl(display);
	cl_device_id device = bench_device(), owner = NULL;
	cl_platform_id platform;
	cl_device_type type;
	CHECK(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
	CHECK(clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
	size_t n = type & CL_DEVICE_TYPE_GPU ? 1 << 24 : 1 << 16;

	cl_context_properties sharing[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform,
	                                   CL_GL_CONTEXT_KHR,   (cl_context_properties)glXGetCurrentContext(),
	                                   CL_GLX_DISPLAY_KHR,  (cl_context_properties)display, 0};
	__typeof__(clGetGLContextInfoKHR) *ask = clGetExtensionFunctionAddressForPlatform(platform, "clGetGLContextInfoKHR");
	if (ask) ask(sharing, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, sizeof owner, &owner, NULL);
	if (owner == device) {
		measure("Frame/sharing", device, sharing, n);
		measure("Use/sharing", device, sharing, 256);
	}
	measure("Frame/copy", device, NULL, n);
	measure("Use/copy", device, NULL, 256);
	glEnable(GL_BLEND);
	if (owner == device) measure("BlendedFrame/sharing", device, sharing, n);
	measure("BlendedFrame/copy", device, NULL, n);
}
