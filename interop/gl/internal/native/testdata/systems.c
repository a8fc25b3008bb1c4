// WGL and CGL as their specifications describe them, for a system that has neither.
#include <stdint.h>
#include <string.h>

static intptr_t current;

void make_current(intptr_t context) { current = context; }

intptr_t wglGetCurrentContext(void) { return current; }
intptr_t wglGetCurrentDC(void) { return current + 1; }
intptr_t CGLGetCurrentContext(void) { return current; }
intptr_t CGLGetShareGroup(intptr_t context) { return context + 2; }

// OpenGL 1.1 is exported by the library, and drivers answer for it in several ways.
int glFinish(void) { return 11; }
int glFlush(void) { return 11; }
static int later(void) { return 32; }

intptr_t wglGetProcAddress(const char *name) {
	if (strcmp(name, "glFenceSync") == 0) return (intptr_t)later;
	if (strcmp(name, "glFinish") == 0) return -1;
	return strcmp(name, "glFlush") == 0 ? 2 : 0;
}
