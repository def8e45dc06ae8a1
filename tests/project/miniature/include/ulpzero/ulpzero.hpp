// Only what it includes matters: that decides which headers are installed.
#pragma once

#include <ulpzero/config.hpp>
#include <ulpzero/core/math/scalar.hpp>
