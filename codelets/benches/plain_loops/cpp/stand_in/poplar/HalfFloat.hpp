// The host compiler's own half. With `-fexcess-precision=16` it rounds after every operation, as a tile does.

#pragma once

using half = _Float16;
