/* Placeholder until the allocator lands. */
struct slabs {
    int unused;
};
