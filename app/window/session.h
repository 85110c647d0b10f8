// The open program and the passes chosen for it. Each change has the engine run again, and the
// playhead keeps the last good trace until a new one arrives.
#pragma once

#include "app/window/worker.h"
#include "views/widgets/outline_view.h"
#include "views/widgets/playhead.h"

#include <QThreadPool>

namespace passlab {

class Session : public QObject {
  Q_OBJECT

public:
  /// Picks the step to go to in a new trace, and may throw `views::AddressError`. Without one,
  /// the playhead stays as near as it can to where it was.
  using Destination = std::function<trace::StepIndex(const trace::Trace&)>;

  explicit Session(const QString& executable);

  views::Playhead& playhead() { return playhead_; }
  const QString& executable() const { return executable_; }
  const EngineRequest& request() const { return request_; }
  const Plan& plan() const { return request_.plan; }
  const std::vector<views::PassEntry>& passes() const { return passes_; }
  bool runs(std::string_view pass) const;
  const std::vector<FunctionInfo>& functions() const { return functions_; }
  /// Of the trace on show, or null.
  const FunctionInfo* function() const;
  /// Why the program, as it now reads, does not load.
  const std::vector<Diagnostic>& errors() const { return errors_; }
  /// What was repaired so that it would load.
  const std::vector<Diagnostic>& notes() const { return notes_; }
  bool isBusy() const { return isBusy_; }

  void open(Input input, Plan plan, Destination destination);
  /// The file may have another name now. Questions about its values are dropped.
  void setFile(std::size_t index, SourceFile file);
  void setFunction(const std::string& symbol);
  void setOptions(Options options, Destination destination = {});
  void setDetails(bool details);
  void togglePass(int index);
  /// Lists it before the pass at `index`, and goes to its first step.
  void addPass(const std::string& name, int index);
  /// Takes effect with the next of the changes above.
  void setPassOn(std::string_view name, bool isOn);
  /// Compiles again, and lets clang read `paths` too.
  void addReadablePaths(const std::vector<std::string>& paths);
  /// Compiles and runs afresh.
  void rerun();
  void stop();

  /// For the program and the passes as they are now.
  CheckRequest checkRequest() const { return {request_.input, request_.plan}; }
  /// The trace ends with them until the program, the passes or their options change. Says whether
  /// those are still what was checked.
  bool showFindings(const CheckRequest& checked, execution::Findings findings);
  void dropFindings();
  bool hasFindings() const { return request_.findings.has_value(); }

Q_SIGNALS:
  /// Anything that the getters above return.
  void changed();
  /// Something that the user asked for could not be done.
  void refused(const QString& why);
  /// The program needs `path`, which is not among its readable paths.
  void readDenied(const QString& path);

private:
  struct Arrival {
    EngineReply reply;
    std::shared_ptr<const trace::Replay> replay;
  };

  void run(Destination destination);
  void unpack(std::string bytes);
  void arrive(Arrival arrival);
  void fail(const QString& message);
  void dropQuestions();
  bool leaveOutFaultyPipeline(const QString& message);
  bool isAsChecked() const;

  QString executable_;
  views::Playhead playhead_;
  EngineRequest request_;
  CheckRequest checked_;
  /// To fall back on if the engine turns down a question.
  Options goodOptions_;
  Destination destination_;
  /// To tell once the trace that stands in for what was asked has arrived.
  QString refusal_;
  std::vector<views::PassEntry> passes_;
  std::vector<FunctionInfo> functions_;
  std::vector<Diagnostic> errors_;
  std::vector<Diagnostic> notes_;
  bool isBusy_ = false;
  /// Counts the requests, so that a reply to an earlier one is known as such.
  std::uint64_t asked_ = 0;
  Worker worker_;
  /// Last, so that it is the first to go and waits for its thread.
  QThreadPool unpacking_;
};

} // namespace passlab
