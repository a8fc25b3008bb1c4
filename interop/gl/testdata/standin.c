// A stand-in OpenCL library that adds OpenGL sharing and external memory to a driver without
// them. It links against the real loader, which so provides every function that is not here.
//
// Sharing is done by copying at acquire and release. Released memory is overwritten, and calls
// out of turn fail, so that a caller who skips a step gets wrong bytes or an error.
#define CL_TARGET_OPENCL_VERSION 300
#define GL_GLEXT_PROTOTYPES
#include <CL/cl.h>
#include <CL/cl_gl.h>
#include <GL/gl.h>
#include <GL/glext.h>
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

// The quirks, as in standin_test.go.
enum {
	NAMES_DEVICE = 1 << 0, // answers clGetGLContextInfoKHR
	ADVERTISES = 1 << 1,   // lists cl_khr_gl_sharing
	NO_QUERY = 1 << 2,     // has no clGetGLContextInfoKHR
	SYNCS = 1 << 3,        // lists cl_khr_gl_event
	IMPORTS = 1 << 4,      // imports memory and semaphores
	DEAF = 1 << 5,         // acquires nothing
	MUTE = 1 << 6,         // releases nothing
	NO_IMAGES = 1 << 7,    // refuses textures and renderbuffers
	NO_BUFFERS = 1 << 8,   // refuses buffers
	SWIZZLES = 1 << 9,     // shows RGBA8 as BGRA
	NO_ACQUIRE = 1 << 10,  // fails to acquire
};
#define UNKNOWN_ERROR (-9876)

static int quirks;
static unsigned char uuid[16];

void standin_configure(int q) { quirks = q; }

#define REAL(name) ((__typeof__(name) *)dlsym(dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_NOLOAD), #name))
#define FAIL(code) return *error = (code), NULL

struct shared {
	cl_mem memory;
	int acquired;
	GLuint name;
	GLenum target; // 0 for a buffer
	size_t size[3];
	VkDeviceMemory imported;
};
static struct shared table[256];
#define EACH(s) for (struct shared *s = table; s < table + sizeof table / sizeof *table; s++)

static struct shared *find(cl_mem memory) {
	EACH(s) if (s->memory == memory) return s;
	return NULL;
}

// standin_count is the number of shared objects that are alive, or of those that are acquired.
int standin_count(int acquired) {
	int count = 0;
	EACH(s) count += s->memory && (!acquired || s->acquired);
	return count;
}

static cl_mem remember(struct shared s) {
	if (s.memory) *find(NULL) = s;
	return s.memory;
}

static cl_int answer(const void *data, size_t length, size_t size, void *value, size_t *size_out) {
	if (value && size < length) return CL_INVALID_VALUE;
	if (value) memcpy(value, data, length);
	if (size_out) *size_out = length;
	return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info key, size_t size, void *value, size_t *size_out) {
	if (key == 0x106A && (quirks & IMPORTS)) return answer(uuid, sizeof uuid, size, value, size_out);
	if (key != CL_DEVICE_EXTENSIONS) return REAL(clGetDeviceInfo)(device, key, size, value, size_out);
	char text[8192] = "";
	REAL(clGetDeviceInfo)(device, key, sizeof text - 256, text, NULL);
	if (quirks & ADVERTISES) strcat(text, " cl_khr_gl_sharing");
	if (quirks & SYNCS) strcat(text, " cl_khr_gl_event");
	if (quirks & IMPORTS) strcat(text, " cl_khr_device_uuid cl_khr_external_memory_opaque_fd cl_khr_external_semaphore_opaque_fd");
	return answer(text, strlen(text) + 1, size, value, size_out);
}

static int names_gl_context(const cl_context_properties *p) {
	return p[2] == CL_GL_CONTEXT_KHR && p[3] && (p[4] == CL_GLX_DISPLAY_KHR || p[4] == CL_EGL_DISPLAY_KHR) && p[5] && !p[6];
}

static cl_int gl_context_info(const cl_context_properties *p, cl_uint key, size_t size, void *value, size_t *size_out) {
	cl_device_id device;
	if (!(quirks & NAMES_DEVICE) || !names_gl_context(p)) return CL_INVALID_OPERATION;
	clGetDeviceIDs((cl_platform_id)p[1], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
	return answer(&device, sizeof device, size, value, size_out);
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name) {
	if (strcmp(name, "clGetGLContextInfoKHR") == 0) return quirks & NO_QUERY ? NULL : gl_context_info;
	return REAL(clGetExtensionFunctionAddressForPlatform)(platform, name);
}

cl_context clCreateContext(const cl_context_properties *p, cl_uint count, const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *error) {
	if (p[2] && !names_gl_context(p)) FAIL(CL_INVALID_PROPERTY);
	cl_context_properties plain[] = {p[0], p[1], 0};
	return REAL(clCreateContext)(plain, count, devices, notify, data, error);
}

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, GLuint name, cl_int *error) {
	GLint64 size = 0;
	if (quirks & NO_BUFFERS) FAIL(UNKNOWN_ERROR);
	glGetNamedBufferParameteri64v(name, GL_BUFFER_SIZE, &size);
	return remember((struct shared){clCreateBuffer(context, flags, size, NULL, error), .name = name, .size = {size}});
}

// Only RGBA8 2D images are shared, so the others take the caller's fallback.
static cl_mem share_image(cl_context context, cl_mem_flags flags, GLenum target, GLuint name, GLint info[3], cl_int *error) {
	if (quirks & NO_IMAGES) FAIL(UNKNOWN_ERROR);
	if (info[2] != GL_RGBA8) FAIL(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
	cl_image_format format = {quirks & SWIZZLES ? CL_BGRA : CL_RGBA, CL_UNORM_INT8};
	cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, info[0], info[1]};
	cl_mem image = clCreateImage(context, flags, &format, &desc, NULL, error);
	return remember((struct shared){image, .name = name, .target = target, .size = {info[0], info[1], 1}});
}

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, GLenum target, GLint level, GLuint name, cl_int *error) {
	GLint info[3], keys[] = {GL_TEXTURE_WIDTH, GL_TEXTURE_HEIGHT, GL_TEXTURE_INTERNAL_FORMAT};
	if (target != GL_TEXTURE_2D || level != 0) FAIL(CL_INVALID_GL_OBJECT);
	for (int i = 0; i < 3; i++) glGetTextureLevelParameteriv(name, 0, keys[i], &info[i]);
	return share_image(context, flags, target, name, info, error);
}

cl_mem clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags flags, GLuint name, cl_int *error) {
	GLint info[3], keys[] = {GL_RENDERBUFFER_WIDTH, GL_RENDERBUFFER_HEIGHT, GL_RENDERBUFFER_INTERNAL_FORMAT};
	for (int i = 0; i < 3; i++) glGetNamedRenderbufferParameteriv(name, keys[i], &info[i]);
	return share_image(context, flags, GL_RENDERBUFFER, name, info, error);
}

// move_in_gl copies between an object and the host, through objects that no state affects.
static void move_in_gl(struct shared *s, void *bytes, int to_gl) {
	GLuint copy;
	GLsizei w = s->size[0], h = s->size[1];
	if (!s->target) {
		glCreateBuffers(1, &copy);
		glNamedBufferData(copy, w, bytes, GL_STREAM_COPY);
		glCopyNamedBufferSubData(to_gl ? copy : s->name, to_gl ? s->name : copy, 0, 0, w);
		glGetNamedBufferSubData(copy, 0, w, bytes);
		glDeleteBuffers(1, &copy);
		return;
	}
	const GLenum keys[] = {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_IMAGES,
	                       GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS};
	GLint old[9], pack, unpack;
	for (int i = 0; i < 9; i++) glGetIntegerv(keys[i], &old[i]), glPixelStorei(keys[i], i % 5 == 0);
	glGetIntegerv(GL_PIXEL_PACK_BUFFER_BINDING, &pack), glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
	glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &unpack), glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
	glCreateTextures(GL_TEXTURE_2D, 1, &copy);
	glTextureStorage2D(copy, 1, GL_RGBA8, w, h);
	if (to_gl) {
		glTextureSubImage2D(copy, 0, 0, 0, w, h, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
		glCopyImageSubData(copy, GL_TEXTURE_2D, 0, 0, 0, 0, s->name, s->target, 0, 0, 0, 0, w, h, 1);
	} else {
		glCopyImageSubData(s->name, s->target, 0, 0, 0, 0, copy, GL_TEXTURE_2D, 0, 0, 0, 0, w, h, 1);
		glGetTextureImage(copy, 0, GL_RGBA, GL_UNSIGNED_BYTE, w * h * 4, bytes);
	}
	glDeleteTextures(1, &copy);
	for (int i = 0; i < 9; i++) glPixelStorei(keys[i], old[i]);
	glBindBuffer(GL_PIXEL_PACK_BUFFER, pack), glBindBuffer(GL_PIXEL_UNPACK_BUFFER, unpack);
}

static void move_in_cl(cl_command_queue queue, struct shared *s, void *bytes, int to_cl) {
	const size_t origin[3] = {0};
	if (s->target && to_cl) clEnqueueWriteImage(queue, s->memory, CL_TRUE, origin, s->size, 0, 0, bytes, 0, NULL, NULL);
	else if (s->target) clEnqueueReadImage(queue, s->memory, CL_TRUE, origin, s->size, 0, 0, bytes, 0, NULL, NULL);
	else if (to_cl) clEnqueueWriteBuffer(queue, s->memory, CL_TRUE, 0, s->size[0], bytes, 0, NULL, NULL);
	else clEnqueueReadBuffer(queue, s->memory, CL_TRUE, 0, s->size[0], bytes, 0, NULL, NULL);
}

static cl_int hand_over(cl_command_queue queue, cl_uint count, const cl_mem *list, int acquire) {
	if (acquire && (quirks & NO_ACQUIRE)) return UNKNOWN_ERROR;
	for (cl_uint i = 0; i < count; i++) {
		struct shared *s = find(list[i]);
		if (!s || s->acquired == acquire) return CL_INVALID_OPERATION;
		s->acquired = acquire;
		if (s->imported) continue;
		size_t size = s->target ? s->size[0] * s->size[1] * 4 : s->size[0];
		void *bytes = calloc(size, 1);
		if (!acquire) move_in_cl(queue, s, bytes, 0);
		if (!(quirks & (acquire ? DEAF : MUTE)) && glGetString(GL_VERSION)) move_in_gl(s, bytes, !acquire);
		if (!acquire) memset(bytes, 0xEE, size);
		move_in_cl(queue, s, bytes, 1);
		free(bytes);
	}
	return count ? CL_SUCCESS : CL_INVALID_VALUE;
}

#define HAND_OVER(name, acquire)                                                                              \
	cl_int name(cl_command_queue q, cl_uint n, const cl_mem *list, cl_uint waits, const cl_event *wait, cl_event *e) { \
		cl_int code = hand_over(q, n, list, acquire);                                                         \
		return code || !e ? code : clEnqueueMarkerWithWaitList(q, 0, NULL, e);                                \
	}
HAND_OVER(clEnqueueAcquireGLObjects, 1)
HAND_OVER(clEnqueueReleaseGLObjects, 0)
HAND_OVER(clEnqueueAcquireExternalMemObjectsKHR, 1)
HAND_OVER(clEnqueueReleaseExternalMemObjectsKHR, 0)

// Memory is imported into Mesa's software Vulkan, and the driver works on a mapping of that.
static VkDevice vulkan;

// standin_open_vulkan gives the device the UUID of the software Vulkan, and reports success.
int standin_open_vulkan(void) {
	VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
	VkInstanceCreateInfo instance_info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
	VkInstance instance;
	VkPhysicalDevice all[16];
	uint32_t count = 16;
	if (vkCreateInstance(&instance_info, NULL, &instance) || vkEnumeratePhysicalDevices(instance, &count, all)) return 0;
	for (uint32_t i = 0; i < count; i++) {
		VkPhysicalDeviceIDProperties id = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
		VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &id};
		vkGetPhysicalDeviceProperties2(all[i], &properties);
		if (properties.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) continue;
		memcpy(uuid, id.deviceUUID, sizeof uuid);
		const float priority = 0;
		const char *extension = "VK_KHR_external_memory_fd";
		VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
		VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue,
		                           .enabledExtensionCount = 1, .ppEnabledExtensionNames = &extension};
		return vkCreateDevice(all[i], &info, NULL, &vulkan) == VK_SUCCESS;
	}
	return 0;
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *p, cl_mem_flags flags, size_t size,
                                    void *host, cl_int *error) {
	if (quirks & NO_BUFFERS) FAIL(UNKNOWN_ERROR);
	if (p[0] != 0x2060 || p[2]) FAIL(CL_INVALID_PROPERTY);
	VkImportMemoryFdInfoKHR import = {VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR, NULL,
	                                  VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT, p[1]};
	VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &import, size};
	VkDeviceMemory memory;
	if (vkAllocateMemory(vulkan, &info, NULL, &memory) || vkMapMemory(vulkan, memory, 0, size, 0, &host)) FAIL(CL_INVALID_VALUE);
	return remember((struct shared){clCreateBuffer(context, flags | CL_MEM_USE_HOST_PTR, size, host, error), .imported = memory});
}

cl_int clReleaseMemObject(cl_mem memory) {
	struct shared *s = find(memory);
	cl_int code = REAL(clReleaseMemObject)(memory);
	if (s && s->imported) vkFreeMemory(vulkan, s->imported, NULL);
	if (s) *s = (struct shared){0};
	return code;
}

// A semaphore is a non-blocking eventfd, whose count must alternate between 0 and 1.
void *clCreateSemaphoreWithPropertiesKHR(cl_context context, const cl_ulong *p, cl_int *error) {
	if (p[0] != 0x203D || p[1] != 1 || p[2] != 0x2055 || p[4]) FAIL(CL_INVALID_PROPERTY);
	return *error = CL_SUCCESS, (void *)p[3];
}

cl_int clReleaseSemaphoreKHR(intptr_t fd) { return close(fd); }

cl_int clEnqueueWaitSemaphoresKHR(cl_command_queue queue, cl_uint count, const intptr_t *fds) {
	uint64_t signals = 0;
	return count == 1 && read(*fds, &signals, 8) == 8 && signals == 1 ? CL_SUCCESS : CL_INVALID_OPERATION;
}

cl_int clEnqueueSignalSemaphoresKHR(cl_command_queue queue, cl_uint count, const intptr_t *fds) {
	const uint64_t one = 1;
	clFinish(queue);
	return count == 1 && write(*fds, &one, 8) == 8 ? CL_SUCCESS : CL_INVALID_OPERATION;
}
