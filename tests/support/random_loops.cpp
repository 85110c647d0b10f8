#include "tests/support/random_loops.h"

namespace passlab::test {
namespace {

struct Operand {
  std::string name;
  std::string type;
};

// Each call of a `pick` or `emit` function is a statement of its own, since the order of evaluation
// of arguments is unspecified.
class LoopGenerator {
public:
  explicit LoopGenerator(std::mt19937& random) : random_(random) {}

  std::string generateFunction() {
    narrowType_ = std::format("i{}", 2 + pickBelow(3));
    available_ = {{"%n", narrowType_}};
    const bool hasPointer = pickBelow(12) == 0;
    if (hasPointer)
      available_ = {{"%p", "ptr"}};
    text_ =
        std::format("define void @f({}) {{\nentry:\n", hasPointer ? "ptr %p" : narrowType_ + " %n");
    if (pickBelow(3) == 0)
      emitExit("return");
    for (unsigned count = 1 + pickBelow(2); count > 0; --count) {
      emitValues();
      emitLoop(0);
    }
    emitValues();
    return text_ + "br label %return\nreturn: ret void\n}";
  }

private:
  unsigned pickBelow(std::size_t limit) { return random_() % limit; }
  std::string makeName() { return std::format("v{}", nameCount_++); }
  std::string pickFlags() { return std::string(wrapFlags[pickBelow(wrapFlags.size())]); }

  /// Recent values are more likely.
  Operand pickValue() {
    const unsigned window =
        pickBelow(3) ? std::min<std::size_t>(available_.size(), 4) : available_.size();
    return available_[available_.size() - 1 - pickBelow(window)];
  }

  std::string pickOperand(const std::string& type, unsigned constantPercent = 50) {
    if (type == "ptr" || pickBelow(100) >= constantPercent)
      for (unsigned attempt = 0; attempt < 6; ++attempt)
        if (const Operand value = pickValue(); value.type == type)
          return value.name;
    if (type == "ptr")
      return "%p";
    const int size = type == "i8" ? 24 : 1 << std::stoi(type.substr(1));
    return std::to_string(pickBelow(2) ? pickBelow(3)
                                       : static_cast<int>(pickBelow(size)) - size / 2LL);
  }

  void define(const std::string& type, const std::string& instruction, const std::string& name) {
    text_ += std::format("%{} = {}\n", name, instruction);
    available_.push_back({"%" + name, type});
  }

  void startBlock(const std::string& name) {
    text_ += name + ":\n";
    block_ = name;
  }

  std::string formatStep(const Operand& from, unsigned constantPercent) {
    const std::string step = pickOperand(from.type == "ptr" ? "i8" : from.type, constantPercent);
    if (from.type == "ptr")
      return std::format("getelementptr {} i8, ptr {}, i8 {}", pickBelow(2) ? "inbounds" : "",
                         from.name, step);
    const std::string flags = pickFlags();
    return std::format("{} {} {} {}, {}", pickBelow(3) ? "add" : "sub", flags, from.type, from.name,
                       step);
  }

  std::string formatArithmetic(const Operand& left) {
    static constexpr std::array opcodes{"mul",  "mul nsw", "mul nuw", "shl",         "shl nsw",
                                        "lshr", "ashr",    "udiv",    "sdiv",        "urem",
                                        "and",  "or",      "xor",     "or disjoint", "sub"};
    if (left.type == "ptr" || pickBelow(2))
      return formatStep(left, 50);
    const std::string right = pickOperand(left.type, 70);
    return std::format("{} {} {}, {}", opcodes[pickBelow(opcodes.size())], left.type, left.name,
                       right);
  }

  std::string emitComparison(const Operand& left, const std::string& right) {
    const std::string name = makeName();
    text_ += std::format("%{} = icmp {} {} {}, {}\n", name,
                         integerPredicates[pickBelow(integerPredicates.size())], left.type,
                         left.name, right);
    return "%" + name;
  }

  void emitCast(const Operand& value) {
    if (value.type == "ptr")
      define("i8", std::format("ptrtoint ptr {} to i8", value.name), makeName());
    else if (value.type == "i8")
      define(narrowType_, std::format("trunc i8 {} to {}", value.name, narrowType_), makeName());
    else
      define("i8",
             std::format("{} {} {} to i8", pickBelow(2) ? "sext" : "zext", value.type, value.name),
             makeName());
  }

  /// A minimum or maximum, as a select or as a phi.
  void emitChoice(const Operand& left) {
    const std::string right = pickOperand(left.type);
    const std::string condition = emitComparison(left, right);
    const auto [ifTrue, ifFalse] =
        pickBelow(2) ? std::pair(left.name, right) : std::pair(right, left.name);
    if (pickBelow(2)) {
      define(left.type,
             std::format("select i1 {0}, {1} {2}, {1} {3}", condition, left.type, ifTrue, ifFalse),
             makeName());
      return;
    }
    const std::string from = block_;
    const std::string arm = makeName();
    const std::string join = makeName();
    text_ += std::format("br i1 {0}, label %{1}, label %{2}\n{1}: br label %{2}\n", condition, arm,
                         join);
    startBlock(join);
    define(left.type,
           std::format("phi {} [{}, %{}], [{}, %{}]", left.type, ifTrue, arm, ifFalse, from),
           makeName());
  }

  void emitValues() {
    for (unsigned count = pickBelow(4); count > 0; --count) {
      const Operand value = pickValue();
      if (const unsigned kind = pickBelow(8); kind < 2)
        emitCast(value);
      else if (kind == 2)
        emitChoice(value);
      else
        define(value.type, formatArithmetic(value), makeName());
    }
  }

  void emitExit(const std::string& target) {
    const Operand left = pickValue();
    const std::string right = pickOperand(left.type);
    const std::string condition = emitComparison(left, right);
    const std::string next = makeName();
    text_ += std::format("br i1 {}, label %{}, label %{}\n", condition, next, target);
    startBlock(next);
  }

  /// Defines the phis of the loop `name`, and returns them.
  std::vector<Operand> emitHeader(const std::string& name) {
    std::vector<Operand> phis;
    std::string text = std::format("br label %{0}\n{0}:\n", name);
    for (unsigned count = 1 + pickBelow(3); count > 0; --count) {
      const std::string type = pickBelow(2) ? narrowType_ : pickValue().type;
      const std::string start = pickOperand(type, 60);
      phis.push_back({"%" + makeName(), type});
      text += std::format("{0} = phi {1} [{2}, %{3}], [{0}.next, %{4}.latch]\n", phis.back().name,
                          type, start, block_, name);
    }
    text_ += text + std::format("%{0} = phi i8 [0, %{1}], [%{0}.next, %{2}.latch]\n",
                                getCounterName(name), block_, name);
    block_ = name;
    return phis;
  }

  std::string getCounterName(const std::string& loop) const {
    return loop == "loop0" ? "trips" : loop + ".trips";
  }

  void emitLoop(unsigned depth) {
    const std::string name = std::format("loop{}", loopCount_++);
    const std::vector<Operand> phis = emitHeader(name);
    available_.append_range(phis);
    // The values that dominate the loop's first exit.
    std::optional<std::size_t> liveOutCount;
    const auto emitLoopExit = [&] {
      liveOutCount = liveOutCount.value_or(available_.size());
      emitExit(name + ".exit");
    };
    emitValues();
    if (pickBelow(3))
      emitLoopExit();
    if (depth < 2 && pickBelow(3) == 0)
      emitLoop(depth + 1);
    emitValues();
    for (const Operand& phi : phis) {
      Operand from = phi;
      if (const unsigned kind = pickBelow(8); kind == 0) {
        define(phi.type, formatStep(phi, 90), makeName());
        from = available_.back();
      } else if (const Operand other = pickValue(); kind == 1 && other.type == phi.type) {
        from = other;
      }
      define(phi.type, pickBelow(6) ? formatStep(from, 75) : formatArithmetic(from),
             phi.name.substr(1) + ".next");
    }
    if (!liveOutCount || pickBelow(4) == 0)
      emitLoopExit();
    text_ +=
        std::format("br label %{0}.latch\n{0}.latch:\n%{1}.next = add i8 %{1}, 1\nbr label %{0}\n",
                    name, getCounterName(name));
    startBlock(name + ".exit");
    available_.resize(*liveOutCount);
    text_ += std::format("call void (...) @use(i8 %{}", getCounterName(name));
    for (const Operand& value : available_)
      text_ += std::format(", {} {}", value.type, value.name);
    text_ += ")\n";
  }

  std::mt19937& random_;
  std::string narrowType_;
  std::string text_;
  std::string block_ = "entry";
  /// The values that dominate the end of `text_`.
  std::vector<Operand> available_;
  unsigned nameCount_ = 0;
  unsigned loopCount_ = 0;
};

} // namespace

std::string generateSmallLoops(std::mt19937& random) {
  return LoopGenerator(random).generateFunction();
}

} // namespace passlab::test
