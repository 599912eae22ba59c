// The host's C library includes this on a 32-bit target, and has it only if its 32-bit form is installed.
