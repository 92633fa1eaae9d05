// What the capsule holds: the table that other toolkits use, and then our own.
#pragma once

#define PYKERNEL_CORE
#include "core/api.hpp"
#include "pykernel.h"

namespace pk {

struct Capsule {
    pykernel_api published;
    Api own;
};

}  // namespace pk
