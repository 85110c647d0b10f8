#include "engine/recording/table.h"

#include "engine/recording/function_recorder.h"

namespace passlab {

void Table::open(std::string_view title, std::initializer_list<std::string_view> columns) {
  id_ =
      trace_.recorder().recorder.openTable({std::string(title), {columns.begin(), columns.end()}});
}

Facts::Facts(Tracer trace, std::string_view title, trace::Validity validity) : Rows(trace) {
  if (!trace)
    return;
  // Edits made so far must not expire the facts that follow them.
  trace.recorder().listing.flush();
  id_ = trace.recorder().recorder.openFacts(std::string(title), validity);
}

} // namespace passlab
