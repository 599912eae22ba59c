// Quarters can be copied. Their conversions are only declared, and stop a launch that reaches one.
#pragma once

#include "../vertex_half.hpp"

namespace poplar {

struct quarter {
  unsigned char bits;
};

struct quarter_metadata {
  enum Format { f152, f143 };
  Format fmt;
  signed char scale;
};

half toHalf(quarter value, quarter_metadata metadata);
float toFloat(quarter value, quarter_metadata metadata);
quarter toQuarter(float value, quarter_metadata metadata, bool nanOnOverflow = false);
using MetadataType = unsigned char;
quarter_metadata unpackMetadata(const MetadataType *metadata);

} // namespace poplar

using poplar::quarter;
using poplar::quarter_metadata;
