// The tile's constants, which Poplar has only for a tile.
#pragma once

#define CSR_W_REPEAT_COUNT__VALUE__MASK 0xFFFF // NOLINT(bugprone-reserved-identifier): the name is Poplar's.
