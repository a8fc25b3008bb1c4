float unit(uint x) {
	x = (x ^ x >> 16) * 0x7feb352du;
	x = (x ^ x >> 15) * 0x846ca68bu;
	return (x ^ x >> 16) * 0x1p-31f - 1.0f;
}

// Particles swing about the centre with random phases, so that every frame costs the same to draw.
kernel void scatter(global float4 *position, global float4 *velocity) {
	uint i = get_global_id(0);
	float2 reach = (float2)(unit(4 * i), unit(4 * i + 1));
	float2 phase = M_PI_F * (float2)(unit(4 * i + 2), unit(4 * i + 3));
	position[i] = (float4)(reach * cos(phase), 0.0f, 1.0f);
	velocity[i] = (float4)(reach * sin(phase), 0.0f, 0.0f);
}

kernel void advance(global float4 *position, global float4 *velocity, float dt) {
	size_t i = get_global_id(0);
	float4 p = position[i], v = velocity[i];
	v.xyz -= dt * p.xyz;
	position[i] = p + dt * v;
	velocity[i] = v;
}

kernel void paint(write_only image2d_t picture, float shade) {
	write_imagef(picture, (int2)(get_global_id(0), get_global_id(1)), (float4)(shade));
}
