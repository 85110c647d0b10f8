#include "app/worker/serve.h"

#include "app/worker/check_service.h"
#include "app/worker/comparison_service.h"
#include "app/worker/engine_service.h"
#include "system/worker.h"
#include "views/layout/layout.h"
#include "views/layout/limit.h"

namespace passlab {
namespace {

layout::Outcome tryLayOut(const layout::Request& request, layout::Dot& dot) {
  try {
    return layOut(request, dot);
  } catch (const layout::TooLargeError& error) {
    return error.what();
  }
}

} // namespace

void serve() {
  os::watchWindow();
  // Whatever a library prints must not get among the replies.
  std::FILE* replies = os::takeStandardOutput();

  EngineService engine;
  ComparisonService comparisons;
  layout::Dot dot;
  for (MessageLength length = 0; std::fread(&length, sizeof length, 1, stdin) == 1;) {
    std::string bytes(length, '\0');
    if (std::fread(bytes.data(), 1, length, stdin) != length)
      break;
    auto request = decode<WorkerRequest>(std::move(bytes));
    if (auto* forEngine = std::get_if<EngineRequest>(&request))
      bytes = encode(engine.answer(std::move(*forEngine)));
    else if (const auto* forComparison = std::get_if<ComparisonRequest>(&request))
      bytes = encode(comparisons.answer(*forComparison));
    else if (auto* check = std::get_if<CheckRequest>(&request))
      bytes = encode(answer(std::move(*check)));
    else
      bytes = encode(tryLayOut(std::get<layout::Request>(request), dot));
    length = bytes.size();
    std::fwrite(&length, sizeof length, 1, replies);
    std::fwrite(bytes.data(), 1, length, replies);
    std::fflush(replies);
    engine.loadAhead();
  }
  os::leave();
}

} // namespace passlab
