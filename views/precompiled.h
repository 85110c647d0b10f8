// The library headers that most of the views need, compiled once.
#pragma once

#include <QtWidgets>

#include <algorithm>
#include <expected>
#include <format>
#include <map>
#include <ranges>
#include <set>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <variant>
