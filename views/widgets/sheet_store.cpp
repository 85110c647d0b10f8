#include "views/widgets/sheet_store.h"

#include "views/diagram/step_address.h"

#include <QCoreApplication>
#include <QThreadPool>

#include <atomic>
#include <deque>
#include <mutex>
#include <numeric>
#include <ranges>

namespace passlab::views {
namespace {

constexpr std::size_t mostKept = 48;
/// Of a graph: its nodes and the steps that it serves, which is what making it costs.
constexpr std::size_t leastSizeKept = 100;
/// Outside these numbers of blocks, sheets are made in no time, or are too large to keep many.
constexpr std::size_t leastBlocksAhead = 200;
constexpr std::size_t mostBlocksAhead = 8000;
constexpr std::size_t mostChaptersAhead = 32;

/// One thread, which lives on so that it loads its fonts once. It ends before Qt's fonts do.
QThreadPool& helper() {
  static QThreadPool& pool = *[] {
    auto* made = new QThreadPool(QCoreApplication::instance());
    made->setMaxThreadCount(1);
    made->setExpiryTimeout(-1);
    qAddPostRoutine([] { helper().waitForDone(); });
    return made;
  }();
  return pool;
}

} // namespace

class SheetStore::Shelf {
public:
  std::shared_ptr<const Sheet> find(const Moment& moment, Subject subject, Notation notation) {
    const std::scoped_lock lock(mutex_);
    for (const std::shared_ptr<const Sheet>& sheet : sheets_)
      if (sheet->serves(moment, subject, notation))
        return sheet;
    return nullptr;
  }

  std::shared_ptr<const Sheet> add(Sheet sheet) {
    auto shared = std::make_shared<const Sheet>(std::move(sheet));
    // A chapter may have thousands of small graphs, which would crowd out those worth keeping.
    if (shared->subject && shared->nodes.size() + shared->steps.size() < leastSizeKept)
      return shared;
    const std::scoped_lock lock(mutex_);
    sheets_.push_front(shared);
    sheets_.resize(std::min(sheets_.size(), mostKept));
    return shared;
  }

  /// The longest chapters first: theirs take longest, and a jump is likeliest to land there.
  void fill(const std::shared_ptr<const trace::Replay>& replay, bool isCfg, Notation notation) {
    std::multimap<std::size_t, trace::StepRange, std::greater<>> chapters;
    for (const trace::Chapter& chapter : replay->trace().chapters)
      chapters.emplace(chapter.steps.size(), chapter.steps);
    MeasuredLines measured;
    // Returns the first step that the sheet does not serve.
    const auto make = [&](StepIndex step, Subject subject) {
      const Moment moment(replay, step);
      const std::shared_ptr<const Sheet> known = find(moment, subject, notation);
      return (known ? known : add(sheetAt(moment, subject, notation, &measured)))->steps.last + 1;
    };
    for (const auto& [length, steps] : chapters | std::views::take(mostChaptersAhead)) {
      const StepIndex middle = std::midpoint(steps.first, steps.last);
      if (isCfg)
        for (StepIndex step = steps.first; step <= steps.last && !isAbandoned_;)
          step = make(step, {});
      else if (const Subject graph = graphFor(replay->trace(), middle); graph && !isAbandoned_)
        make(middle, graph);
    }
  }

  void abandon() { isAbandoned_ = true; }

private:
  std::mutex mutex_;
  /// The latest first.
  std::deque<std::shared_ptr<const Sheet>> sheets_;
  std::atomic<bool> isAbandoned_ = false;
};

SheetStore::SheetStore() : shelf_(std::make_shared<Shelf>()) {}

SheetStore::~SheetStore() {
  shelf_->abandon();
}

std::shared_ptr<const Sheet> SheetStore::sheetFor(const Moment& moment, Subject subject,
                                                  Notation notation) {
  if (std::shared_ptr<const Sheet> known = shelf_->find(moment, subject, notation))
    return known;
  const bool isFirst = !measured_.contains(notation);
  auto sheet = shelf_->add(sheetAt(moment, subject, notation, &measured_[notation]));
  const std::size_t blocks = moment.after().listing.order.size();
  if (isFirst && leastBlocksAhead <= blocks && blocks <= mostBlocksAhead)
    helper().start(
        [=, shelf = shelf_, replay = moment.replay()] { shelf->fill(replay, !subject, notation); });
  return sheet;
}

void SheetStore::clear() {
  std::exchange(shelf_, std::make_shared<Shelf>())->abandon();
  measured_.clear();
}

} // namespace passlab::views
