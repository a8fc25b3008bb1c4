// Package workgroup chooses the size of work-groups for launches that name none.
package workgroup

// Dividing returns a group of at most room items that divides global, as large as
// it can be on each axis in turn, and within that axis's limit.
func Dividing(global, limits [3]int, room int) (local [3]int) {
	for axis, extent := range global {
		n := max(min(room, extent, limits[axis]), 1)
		for extent%n != 0 {
			n--
		}
		local[axis], room = n, room/n
	}
	return local
}
