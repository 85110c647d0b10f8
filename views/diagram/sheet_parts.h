// Smaller sheets made from a whole one.
#pragma once

#include "views/diagram/fold_tree.h"

namespace passlab::views {

/// A CFG with each fold as one box, which takes over the edges into and out of it.
/// An overview also shortens the long blocks.
Sheet withFolds(const Sheet& whole, const Folds& folds, bool isOverview);

/// About `count` nodes of a graph: those nearest to `focus`, or else to its first.
Sheet neighbourhood(const Sheet& whole, const std::vector<layout::Index>& focus, std::size_t count);

} // namespace passlab::views
