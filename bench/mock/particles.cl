// One step of a particle system: emission, two attractors, drag and a floor.

float random(uint* state) {
	*state = *state * 747796405u + 2891336453u;
	uint word = ((*state >> ((*state >> 28) + 4)) ^ *state) * 277803737u;
	return ((word >> 22) ^ word) * 0x1p-32f;
}

float3 pull(float3 at, float3 centre) {
	float3 d = centre - at;
	float r2 = dot(d, d) + 0.05f;
	return d * (rsqrt(r2) / r2);
}

// A position's w is the life that is left.
kernel void particles(global float4* positions, global float4* velocities, float dt, uint frame) {
	uint i = get_global_id(0);
	float4 p = positions[i];
	float3 v = velocities[i].xyz;
	if (p.w <= 0.0f) {
		uint state = i * 9781u + frame * 6271u;
		float angle = 2.0f * M_PI_F * random(&state), spread = random(&state);
		p = (float4)(0.0f, 0.1f, 0.0f, 1.0f + 3.0f * random(&state));
		v = (float3)(spread * cos(angle), 4.0f, spread * sin(angle));
	}
	float3 force = (float3)(0.0f, -9.81f, 0.0f) - 0.1f * length(v) * v;
	force += pull(p.xyz, (float3)(1.0f, 1.0f, 0.0f)) + pull(p.xyz, (float3)(-1.0f, 2.0f, 0.5f));
	v += force * dt;
	p += (float4)(v * dt, -dt);
	if (p.y < 0.0f) {
		p.y = -p.y;
		v.y *= -0.6f;
	}
	positions[i] = p;
	velocities[i] = (float4)(v, 0.0f);
}
