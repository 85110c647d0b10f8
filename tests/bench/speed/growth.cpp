// What ten times the input costs, as whole processes, less the cost of starting one.
#include "tests/bench/speed/bench.h"

#include <QString>

#include <cmath>
#include <cstdio>

namespace passlab::bench {
namespace {

struct Shape {
  const char* name;
  /// At ten times this, it is still within the limits on steps and boxes.
  int size;
  /// For commands that record nothing. They take so little that starting would drown it.
  int unrecordedSize;
  /// A step in the chapter that this shape makes long.
  const char* pass;
  const char* step;
  /// IR in which `#` is the number of a part, `$` that of the next, and `~` the number of parts.
  /// The second kind of part follows all those of the first.
  const char* head;
  const char* part;
  const char* middle;
  const char* secondPart;
  const char* tail;
};

constexpr std::array shapes{
    Shape{"Many functions", 10000, 10000, "local-refs", "rewrite:1", "",
          "define i32 @f#(ptr %p) {\n%c = alloca i32\nstore i32 #, ptr %c\n"
          "%r = call i32 @f$(ptr %p)\n%v = load i32, ptr %c\n%s = add i32 %r, %v\nret i32 %s\n}\n",
          "declare i32 @f~(ptr)\n", "", ""},
    Shape{"A long chain", 1800, 9000, "dominators", "intersect:1",
          "define i32 @f0(i32 %n) {\n%c = alloca i32\nbr label %b0\n",
          "b#:\nstore i32 #, ptr %c\n%t# = icmp eq i32 %n, #\nbr i1 %t#, label %end, label %b$\n",
          "b~:\nbr label %end\nend:\n%v = load i32, ptr %c\nret i32 %v\n}\n", "", ""},
    Shape{"A deep nest", 40, 40, "loops", "add-block:1", "define void @f0(i1 %t) {\nbr label %h0\n",
          "h#:\nbr label %h$\n", "h~:\nbr label %l~\nl0:\nret void\n",
          "l$:\nbr i1 %t, label %h#, label %l#\n", "}\n"},
    Shape{"A wide switch", 900, 20000, "local-refs", "fill-phi:1",
          "define i32 @f0(i32 %n) {\n%c = alloca i32\nswitch i32 %n, label %end [\n",
          "i32 #, label %b#\n", "]\n", "b#:\nstore i32 #, ptr %c\nbr label %end\n",
          "end:\n%v = load i32, ptr %c\nret i32 %v\n}\n"},
    Shape{"Many cells", 2000, 10000, "local-refs", "rename:1", "define i32 @f0(i32 %s0) {\n",
          "%c# = alloca i32\nstore i32 %s0, ptr %c#\n", "br label %next\nnext:\n",
          "%v# = load i32, ptr %c#\n%s$ = xor i32 %s#, %v#\n", "ret i32 %s~\n}\n"},
    Shape{"A long pointer chain", 5000, 25000, "alias-sets", "link:1",
          "define ptr @f0(ptr %p0) {\n", "%p$ = load ptr, ptr %p#\n", "ret ptr %p~\n}\n", "", ""},
};

std::string programOf(const Shape& shape, int size) {
  const auto parts = [&](const char* part) {
    QString text;
    for (int index = 0; index < size; ++index)
      text += QString(part)
                  .replace('#', QString::number(index))
                  .replace('$', QString::number(index + 1));
    return text;
  };
  return QString(shape.head + parts(shape.part) + shape.middle + parts(shape.secondPart) +
                 shape.tail)
      .replace('~', QString::number(size))
      .toStdString();
}

/// The command's words lack the program's name and the file.
void printGrowth(const Shape& shape, int size, std::vector<std::string> words) {
  const test::Scratch scratch;
  words.insert(words.begin(), test::buildFile("passlab"));
  words.push_back(scratch.path("shape.ll"));
  const auto costAt = [&](int parts, int runs) {
    scratch.write("shape.ll", programOf(shape, parts));
    return costOf(words, runs);
  };
  const Cost start = costAt(1, 5);
  const Cost small = costAt(size, 5);
  const Cost large = costAt(10 * size, 3);
  const auto ratio = [&](double Cost::* figure, double noise) {
    const double added = small.*figure - start.*figure;
    return added < noise
               ? "too small to tell"
               : std::to_string(std::lround((large.*figure - start.*figure) / added)) + "×";
  };
  std::printf(" %s / %s (%.0f ms) |", ratio(&Cost::milliseconds, 2).c_str(),
              ratio(&Cost::megabytes, 1).c_str(), large.milliseconds);
}

} // namespace

void measureGrowth() {
  std::puts(
      "| Shape | Parts | `analyze` | `transform` | `steps` | `export` | `export` of a step |\n"
      "|---|--:|--:|--:|--:|--:|--:|");
  const test::Scratch scratch;
  const std::string picture = scratch.path("out.svg");
  for (const Shape& shape : shapes) {
    std::printf("| %s | %d, %d |", shape.name, 10 * shape.unrecordedSize, 10 * shape.size);
    printGrowth(shape, shape.unrecordedSize, {"analyze", "--json"});
    printGrowth(shape, shape.unrecordedSize, {"transform", "-o", scratch.path("out.bc")});
    printGrowth(shape, shape.size, {"steps"});
    printGrowth(shape, shape.size, {"export", "-o", picture});
    printGrowth(shape, shape.size,
                {"export", "--pass", shape.pass, "--step", shape.step, "-o", picture});
    std::puts("");
  }
}

} // namespace passlab::bench
