// Hints for Poplar's analysis of stack sizes, which the emulator does not need.
#pragma once

#define DEF_STACK_USAGE(...)
#define DEF_FUNC_CALL_PTRS(...)
