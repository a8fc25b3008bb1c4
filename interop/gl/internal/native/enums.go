package native

// OpenGL's constants, under their own names without the prefix.
const (
	invalidEnum      = 0x0500
	invalidValue     = 0x0501
	invalidOperation = 0x0502
	outOfMemory      = 0x0505
	contextLost      = 0x0507

	version       = 0x1F02
	extensions    = 0x1F03
	numExtensions = 0x821D

	scissorTest       = 0x0C11
	rasterizerDiscard = 0x8C89
	framebufferSRGB   = 0x8DB9
	clampReadColor    = 0x891C

	syncGPUCommandsComplete = 0x9117
	syncFlushCommandsBit    = 0x0001
	timeoutExpired          = 0x911B
	allBarrierBits          = 0xFFFFFFFF

	copyReadBuffer           = 0x8F36
	copyWriteBuffer          = 0x8F37
	pixelPackBuffer          = 0x88EB
	pixelUnpackBuffer        = 0x88EC
	pixelPackBufferBinding   = 0x88ED
	pixelUnpackBufferBinding = 0x88EF
	bufferSize               = 0x8764
	bufferMapped             = 0x88BC
	bufferAccessFlags        = 0x911F
	dynamicDraw              = 0x88E8
	mapReadBit               = 0x0001
	mapWriteBit              = 0x0002
	mapInvalidateRangeBit    = 0x0004
	mapPersistentBit         = 0x0040
	mapCoherentBit           = 0x0080
	clientStorageBit         = 0x0200

	unpackSwapBytes   = 0x0CF0
	unpackRowLength   = 0x0CF2
	unpackSkipRows    = 0x0CF3
	unpackSkipPixels  = 0x0CF4
	unpackAlignment   = 0x0CF5
	unpackSkipImages  = 0x806D
	unpackImageHeight = 0x806E
	packSwapBytes     = 0x0D00
	packRowLength     = 0x0D02
	packSkipRows      = 0x0D03
	packSkipPixels    = 0x0D04
	packAlignment     = 0x0D05
	packSkipImages    = 0x806B
	packImageHeight   = 0x806C

	textureBinding1D        = 0x8068
	textureBinding2D        = 0x8069
	textureBinding3D        = 0x806A
	textureBindingRectangle = 0x84F6
	textureBindingCubeMap   = 0x8514
	textureBinding1DArray   = 0x8C1C
	textureBinding2DArray   = 0x8C1D
	textureWidth            = 0x1000
	textureHeight           = 0x1001
	textureDepth            = 0x8071
	textureInternalFormat   = 0x1003
	textureRedSize          = 0x805C

	renderbufferBinding        = 0x8CA7
	renderbufferSamples        = 0x8CAB
	renderbufferWidth          = 0x8D42
	renderbufferHeight         = 0x8D43
	renderbufferInternalFormat = 0x8D44
	renderbufferRedSize        = 0x8D50

	readFramebuffer               = 0x8CA8
	drawFramebuffer               = 0x8CA9
	readFramebufferBinding        = 0x8CAA
	drawFramebufferBinding        = 0x8CA6
	framebufferComplete           = 0x8CD5
	colorAttachment0              = 0x8CE0
	colorBufferBit                = 0x4000
	nearest                       = 0x2600
	implementationColorReadType   = 0x8B9A
	implementationColorReadFormat = 0x8B9B

	handleTypeOpaqueFd = 0x9586
	deviceUUID         = 0x9597
	driverUUID         = 0x9598
)
