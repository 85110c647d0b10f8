// The library headers that most tests need, compiled once.
#pragma once

#include "engine/precompiled.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <random>
