// Compaction and sorting fold counts of elements.

#define EXACT_OPERATOR

typedef uint Partial;

INLINE Partial join_partials(Partial a, Partial b) { return a + b; }
