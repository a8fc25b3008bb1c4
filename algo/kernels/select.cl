// Which elements a compaction keeps: those with a nonzero flag of FLAG_TYPE, or
// else those that pass user_predicate.

INLINE bool is_kept(global const Element *src, global const void *flags, size_t i) {
#ifdef FLAG_TYPE
	return ((global const FLAG_TYPE *)flags)[i] != 0;
#else
	return user_predicate(src[i]);
#endif
}
