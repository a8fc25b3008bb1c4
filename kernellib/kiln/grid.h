// Neighbour search in a grid that package spatial has built. A kernel takes
// Grid.Buffer as "global const kiln_grid *grid":
//
//     KILN_GRID_FOR_EACH(hit, grid, centre, radius) {
//         sum += masses[hit.index] / (1.0f + hit.distance2);
//     }
//
// The grid keeps its own copy of the points, sorted by cell. A point's slot is
// its place in that copy, and its index is its place in the array that the grid
// was built from.
#ifndef KILN_GRID_H
#define KILN_GRID_H

typedef void kiln_grid;

// KILN_GRID_FOR_EACH runs the statement that follows once for each point at most
// radius from centre, a float3, with hit as a kiln_grid_hit. A point at the centre
// counts too. break and continue work as in any loop.
#define KILN_GRID_FOR_EACH(hit, grid, centre, radius)                              \
    for (kiln_grid_hit hit = kiln_private_grid_start(grid, centre, radius);        \
         !hit.private_near && kiln_private_grid_next_batch(&hit);)                 \
        for (; hit.private_near; hit.private_near &= hit.private_near - 1)         \
            if (!kiln_private_grid_visit(&hit)) {                                  \
            } else

// KILN_GRID_FOR_EACH2 takes a float2, for a grid of two dimensions.
#define KILN_GRID_FOR_EACH2(hit, grid, centre, radius) KILN_GRID_FOR_EACH(hit, grid, (float3)(centre, 0.0f), radius)

// The buffer starts with this. The sorted points follow, each with its index in
// the last lane, and room for three more. Then comes, for each bucket and one more,
// the slot at which it starts. Saved programs hold a copy of this file, so neither
// that layout nor kiln_private_grid_bucket may change.
typedef struct {
    float4 origin;      // with the inverse of a cell's size in w
    float4 first, last; // the outermost cells, which also take all points beyond
    uint stride_y, stride_z, buckets, hashed;
    uint4 starts;       // in x, where those start, in words
} kiln_private_grid_header;

typedef struct {
    uint index, slot;
    float3 offset; // from the centre to the point
    float distance2;

    float3 private_centre;
    float private_radius2;
    // The cells from first to last are searched in runs along x, of which cell starts the next.
    int3 private_first, private_last, private_cell;
    int2 private_row;
    // A run's slots from next to end are still to be tested, in batches of 32. Near
    // has a bit for each point of the current batch that is still to be visited.
    uint private_batch, private_near, private_next, private_end;
    kiln_private_grid_header private_header;
    global const kiln_grid *private_grid;
} kiln_grid_hit;

static inline global const uint4 *kiln_private_grid_entries(global const kiln_grid *grid) {
    return (global const uint4 *)((global const kiln_private_grid_header *)grid + 1);
}

// kiln_grid_count returns how many points the grid holds, which leaves out those
// that are not finite.
static inline uint kiln_grid_count(global const kiln_grid *grid) {
    global const kiln_private_grid_header *header = (global const kiln_private_grid_header *)grid;
    return ((global const uint *)grid)[header->starts.x + header->buckets];
}

// kiln_grid_point returns the point in a slot below kiln_grid_count. In two
// dimensions z is zero.
static inline float3 kiln_grid_point(global const kiln_grid *grid, uint slot) {
    return as_float3(kiln_private_grid_entries(grid)[slot].xyz);
}

// kiln_grid_index returns the index of the point in a slot.
static inline uint kiln_grid_index(global const kiln_grid *grid, uint slot) {
    return kiln_private_grid_entries(grid)[slot].w;
}

// This looks at the bits, so that it works with -cl-fast-relaxed-math too.
static inline bool kiln_private_grid_is_finite(float3 p) {
    uint3 magnitude = as_uint3(p) & 0x7fffffffu;
    return max(max(magnitude.x, magnitude.y), magnitude.z) < 0x7f800000u;
}

static inline int3 kiln_private_grid_cell(const kiln_private_grid_header *header, float3 p) {
    float3 cell = floor((p - header->origin.xyz) * header->origin.w);
    return convert_int3(clamp(cell, header->first.xyz, header->last.xyz));
}

// Cells that are next to each other along x have consecutive buckets. A hashed
// grid starts each such row at a random one, and wraps round.
static inline uint kiln_private_grid_bucket(const kiln_private_grid_header *header, int3 cell) {
    uint row = (uint)cell.y * header->stride_y + (uint)cell.z * header->stride_z;
    if (!header->hashed) {
        return row + (uint)cell.x;
    }
    row = (row ^ row >> 15) * 0x85ebca6bu;
    return ((row ^ row >> 13) + (uint)cell.x) & (header->buckets - 1);
}

static inline kiln_grid_hit kiln_private_grid_start(global const kiln_grid *grid, float3 centre, float radius) {
    kiln_grid_hit hit;
    hit.private_header = *(global const kiln_private_grid_header *)grid;
    hit.private_grid = grid;
    hit.private_centre = centre;
    hit.private_radius2 = radius * radius;
    hit.private_row = (int2)(0);
    hit.private_near = hit.private_next = hit.private_end = 0;
    hit.private_first = hit.private_cell = (int3)(0);
    hit.private_last = (int3)(-1);
    if (kiln_private_grid_is_finite(centre) && radius >= 0.0f) {
        // The margin takes in every point that rounding lets pass the test of distance.
        float reach = radius * 1.00001f;
        hit.private_first = kiln_private_grid_cell(&hit.private_header, centre - reach);
        hit.private_last = kiln_private_grid_cell(&hit.private_header, centre + reach);
        float3 size = convert_float3(hit.private_last - hit.private_first + 1);
        if (size.x * size.y * size.z >= (float)hit.private_header.buckets) {
            // With as many cells as buckets, make one run of all buckets, as a bounded grid would.
            hit.private_header.hashed = 0;
            hit.private_first = (int3)(0);
            hit.private_last = (int3)((int)hit.private_header.buckets - 1, 0, 0);
        }
        hit.private_cell = hit.private_first;
    }
    return hit;
}

static inline bool kiln_private_grid_next_run(kiln_grid_hit *hit) {
    int3 cell = hit->private_cell;
    if (cell.z > hit->private_last.z) {
        return false;
    }
    const kiln_private_grid_header *header = &hit->private_header;
    uint bucket = kiln_private_grid_bucket(header, cell);
    uint cells = min((uint)(hit->private_last.x - cell.x + 1), header->buckets - bucket);
    global const uint *starts = (global const uint *)hit->private_grid + header->starts.x;
    hit->private_next = starts[bucket];
    hit->private_end = starts[bucket + cells];
    hit->private_row = cell.yz;

    cell.x += (int)cells;
    if (cell.x > hit->private_last.x) {
        cell.x = hit->private_first.x;
        if (++cell.y > hit->private_last.y) {
            cell.y = hit->private_first.y;
            cell.z++;
        }
    }
    hit->private_cell = cell;
    return true;
}

static inline uint kiln_private_grid_is_near(const kiln_grid_hit *hit, uint4 entry) {
    float3 offset = as_float3(entry.xyz) - hit->private_centre;
    return dot(offset, offset) <= hit->private_radius2;
}

// Most points of a run are out of reach. Work-items that run in lockstep would each
// sit through the caller's statement for those too, so they are sifted out first.
static inline bool kiln_private_grid_next_batch(kiln_grid_hit *hit) {
    if (hit->private_next == hit->private_end && !kiln_private_grid_next_run(hit)) {
        return false;
    }
    uint first = hit->private_next, count = min(hit->private_end - first, 32u), bits = 0;
    global const uint4 *entries = kiln_private_grid_entries(hit->private_grid) + first;
    for (uint i = 0; i < count; i += 4, entries += 4) {
        bits |= (kiln_private_grid_is_near(hit, entries[0]) | kiln_private_grid_is_near(hit, entries[1]) << 1 |
                 kiln_private_grid_is_near(hit, entries[2]) << 2 | kiln_private_grid_is_near(hit, entries[3]) << 3) << i;
    }
    hit->private_near = bits & ~0u >> (32 - count);
    hit->private_batch = first;
    hit->private_next = first + count;
    return true;
}

static inline bool kiln_private_grid_visit(kiln_grid_hit *hit) {
    hit->slot = hit->private_batch + popcount(~hit->private_near & (hit->private_near - 1));
    uint4 entry = kiln_private_grid_entries(hit->private_grid)[hit->slot];
    hit->index = entry.w;
    hit->offset = as_float3(entry.xyz) - hit->private_centre;
    hit->distance2 = dot(hit->offset, hit->offset);
    if (!hit->private_header.hashed) {
        return true;
    }
    // Rows can share buckets, so a point counts only in its own.
    int3 cell = kiln_private_grid_cell(&hit->private_header, as_float3(entry.xyz));
    return cell.y == hit->private_row.x && cell.z == hit->private_row.y;
}

#endif
