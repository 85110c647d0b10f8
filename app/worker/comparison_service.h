// Sets one function beside LLVM, in a worker.
#pragma once

#include "app/worker/messages.h"

namespace passlab {

class ComparisonService {
public:
  ComparisonReply answer(const ComparisonRequest& request);

private:
  /// The last input that compiled, with its reading, and what came of it.
  std::optional<std::pair<Input, std::uint32_t>> source_;
  Input compiled_;
};

} // namespace passlab
