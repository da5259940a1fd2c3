/* Compiled once per instruction set, which KERNEL_VARIANT names. */
