// The engine as a worker runs it, keeping whatever the next request may need again.
#pragma once

#include "app/worker/messages.h"

#include <memory>

namespace passlab {

class Program;

class EngineService {
public:
  EngineService();
  ~EngineService();

  EngineReply answer(EngineRequest request);
  /// For the time after a reply has gone. Loading a large program takes longer than running the
  /// passes on it, so the next request finds a fresh copy waiting.
  void loadAhead();

private:
  void chooseFunction(EngineRequest& request) const;
  trace::Trace record(EngineRequest& request);
  /// The loaded program, which the caller is free to change.
  Program& takeProgram();

  /// The last input that loaded, and what came of it.
  std::optional<std::pair<Input, std::uint32_t>> source_;
  Input compiled_;
  std::vector<Diagnostic> notes_;
  std::vector<FunctionInfo> functions_;
  std::unique_ptr<Program> program_;
  bool isFresh_ = false;
};

} // namespace passlab
