// Scenes made in the test's own process, and the rules that every drawing must keep.
#pragma once

#include "views/diagram/scene.h"
#include "views/layout/dot.h"

namespace passlab::test {

views::Drawing drawingAt(const std::shared_ptr<const trace::Replay>& replay, trace::StepIndex step,
                         views::Subject subject, trace::Notation notation, layout::Dot& dot);

/// What is wrong with a drawing's geometry, a sentence for each fault.
std::vector<std::string> faultsOf(const views::Drawing& drawing);
/// Text that does not fit its box.
std::vector<std::string> overflowsOf(const views::Scene& scene);

} // namespace passlab::test
