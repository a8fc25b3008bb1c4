package native

import "github.com/kiln/kiln/internal/ffi"

// functions holds the entry points in use.
type functions struct {
	getError, getString, getStringi, getIntegerv, flush, finish ffi.Func
	isEnabled, enable, disable, enablei, disablei, pixelStorei  ffi.Func
	fenceSync, clientWaitSync, deleteSync, memoryBarrier        ffi.Func

	genBuffers, deleteBuffers, isBuffer, bindBuffer, getBufferParameteri64v ffi.Func
	bufferData, bufferStorage, copyBufferSubData                            ffi.Func
	mapBufferRange, unmapBuffer                                             ffi.Func

	genTextures, deleteTextures, isTexture, bindTexture, getTexLevelParameteriv ffi.Func
	texImage2D, texSubImage1D, texSubImage2D, texSubImage3D, getTexImage        ffi.Func
	isRenderbuffer, bindRenderbuffer, getRenderbufferParameteriv                ffi.Func

	genFramebuffers, deleteFramebuffers, bindFramebuffer, checkFramebufferStatus ffi.Func
	framebufferTexture2D, framebufferTextureLayer, framebufferRenderbuffer       ffi.Func
	readPixels, blitFramebuffer, clampColor                                      ffi.Func

	getUnsignedBytev, getUnsignedBytei, importMemoryFd, bufferStorageMem ffi.Func
	createMemoryObjects, deleteMemoryObjects                             ffi.Func
	genSemaphores, deleteSemaphores, importSemaphoreFd                   ffi.Func
	signalSemaphore, waitSemaphore                                       ffi.Func
}

type entryPoints map[string]*ffi.Func

// core lists what both OpenGL 3.2 and OpenGL ES 3.0 have.
func (f *functions) core() entryPoints {
	return entryPoints{
		"glGetError": &f.getError, "glGetStringi": &f.getStringi, "glGetIntegerv": &f.getIntegerv,
		"glFlush": &f.flush, "glFinish": &f.finish, "glPixelStorei": &f.pixelStorei,
		"glIsEnabled": &f.isEnabled, "glEnable": &f.enable, "glDisable": &f.disable,
		"glFenceSync": &f.fenceSync, "glClientWaitSync": &f.clientWaitSync, "glDeleteSync": &f.deleteSync,

		"glGenBuffers": &f.genBuffers, "glDeleteBuffers": &f.deleteBuffers, "glIsBuffer": &f.isBuffer,
		"glBindBuffer": &f.bindBuffer, "glGetBufferParameteri64v": &f.getBufferParameteri64v,
		"glBufferData":        &f.bufferData,
		"glCopyBufferSubData": &f.copyBufferSubData, "glMapBufferRange": &f.mapBufferRange,
		"glUnmapBuffer": &f.unmapBuffer,

		"glGenTextures": &f.genTextures, "glDeleteTextures": &f.deleteTextures, "glIsTexture": &f.isTexture,
		"glBindTexture": &f.bindTexture, "glTexImage2D": &f.texImage2D,
		"glTexSubImage2D": &f.texSubImage2D, "glTexSubImage3D": &f.texSubImage3D,
		"glIsRenderbuffer": &f.isRenderbuffer, "glBindRenderbuffer": &f.bindRenderbuffer,
		"glGetRenderbufferParameteriv": &f.getRenderbufferParameteriv,

		"glGenFramebuffers": &f.genFramebuffers, "glDeleteFramebuffers": &f.deleteFramebuffers,
		"glBindFramebuffer": &f.bindFramebuffer, "glCheckFramebufferStatus": &f.checkFramebufferStatus,
		"glFramebufferTexture2D": &f.framebufferTexture2D, "glFramebufferTextureLayer": &f.framebufferTextureLayer,
		"glFramebufferRenderbuffer": &f.framebufferRenderbuffer, "glReadPixels": &f.readPixels,
		"glBlitFramebuffer": &f.blitFramebuffer,
	}
}

// loadOptional leaves every function that the context does not promise zero.
func (c *Context) loadOptional(has func(extension string) bool) {
	desktop := func(major, minor int, extension string) bool {
		return !c.es && (c.version.AtLeast(major, minor) || has(extension))
	}
	es31 := c.es && c.version.AtLeast(3, 1)
	for _, group := range []struct {
		promised bool
		entryPoints
	}{
		{!c.es, entryPoints{
			"glGetTexImage": &c.getTexImage, "glTexSubImage1D": &c.texSubImage1D, "glClampColor": &c.clampColor,
		}},
		{!c.es || es31, entryPoints{"glGetTexLevelParameteriv": &c.getTexLevelParameteriv}},
		{desktop(4, 1, "GL_ARB_viewport_array"), entryPoints{"glEnablei": &c.enablei, "glDisablei": &c.disablei}},
		{desktop(4, 2, "GL_ARB_shader_image_load_store") || es31, entryPoints{"glMemoryBarrier": &c.memoryBarrier}},
		{desktop(4, 4, "GL_ARB_buffer_storage"), entryPoints{"glBufferStorage": &c.bufferStorage}},
		{c.es && has("GL_EXT_buffer_storage"), entryPoints{"glBufferStorageEXT": &c.bufferStorage}},
		{has("GL_EXT_memory_object") && has("GL_EXT_memory_object_fd"), entryPoints{
			"glGetUnsignedBytevEXT": &c.getUnsignedBytev, "glGetUnsignedBytei_vEXT": &c.getUnsignedBytei,
			"glCreateMemoryObjectsEXT": &c.createMemoryObjects, "glDeleteMemoryObjectsEXT": &c.deleteMemoryObjects,
			"glImportMemoryFdEXT": &c.importMemoryFd, "glBufferStorageMemEXT": &c.bufferStorageMem,
		}},
		{has("GL_EXT_semaphore") && has("GL_EXT_semaphore_fd"), entryPoints{
			"glGenSemaphoresEXT": &c.genSemaphores, "glDeleteSemaphoresEXT": &c.deleteSemaphores,
			"glSignalSemaphoreEXT": &c.signalSemaphore, "glWaitSemaphoreEXT": &c.waitSemaphore,
			"glImportSemaphoreFdEXT": &c.importSemaphoreFd,
		}},
	} {
		if group.promised && c.load(group.entryPoints) != nil {
			for _, f := range group.entryPoints {
				*f = 0
			}
		}
	}
}

func (c *Context) load(list entryPoints) error {
	for name, f := range list {
		if *f = c.find(name); *f == 0 {
			return ffi.Missing("the OpenGL driver", name)
		}
	}
	return nil
}
