// Printing from a codelet.
#pragma once

#include <stdio.h>
