// Every pointer always points at a living `unsigned`, or at such a pointer, so any mix of the
// statements below is defined.
#include "tests/support/random_programs.h"

#include <random>
#include <vector>

namespace passlab::test {
namespace {

constexpr const char* prelude = R"(
void *malloc(unsigned long); void free(void *); int printf(const char *, ...);
void *memcpy(void *, const void *, unsigned long);
struct pair { unsigned *first, *second; };
static unsigned g, *gp = &g;
static unsigned *pick(unsigned c, unsigned *a, unsigned *b) { return c & 1 ? a : b; }
static void put(unsigned **where, unsigned *what) { *where = what; }
static void swap(unsigned **a, unsigned **b) { unsigned *t = *a; *a = *b; *b = t; }
static unsigned *last(unsigned n, unsigned *a, unsigned *b) { return n ? last(n - 1, b, a) : a; }
)";

// The capital letter after $ says what to put there.
constexpr const char* function = R"(
static unsigned own$F = $N;
static unsigned f$F(unsigned n, unsigned *given) {
  unsigned a = $N, b = $N, c = $N, x = $N, y = n, z = $N, row[8] = {0};
  unsigned char small = $N;
  unsigned long wide = $N;
  unsigned *heap = malloc(sizeof *heap), *p = &a, *q = &b, *r = heap, **pp = &p;
  struct pair s = {&c, &c}, t = {given, given};
  *heap = $N;
  $B $B $B
  x += a + b + c + y + z + small + wide + *p + *q + *r + *heap + row[$N % 8] + own$F;
  gp = &g;
  free(heap);
  return x;
}
)";

using Choices = std::vector<const char*>;

// clang-format off
const Choices variables{"x", "y", "z", "small", "wide", "own$F"};
const Choices pointers{"p", "q", "r", "p", "q", "r", "*pp", "gp", "s.first", "t.second"};
const Choices targets{"&a", "&b", "&c", "&g", "heap", "given", "row + $E % 8", "$P", "$P"};
const Choices expressions{
    "$V", "$V", "$I", "$I", "$Nu", "*$P", "($E + $E)", "($E - $E)", "($E * $Nu)", "($E / ($N + 1))",
    "($E % ($N + 1))", "($E & $N)", "($E >> $N % 8)", "($E < $E ? $Nu : $I)"};
const Choices statements{
    "$V += $N;", "$V -= $N;", "$V = $E;", "$V *= 3;", "*$P = $E;", "*$P += $E;", "$P = $T;", "$P = $T;",
    "pp = $E & 1 ? &p : &q;", "$P = pick($E, $T, $T);", "put(&$P, $T);", "swap(&$P, &$P);",
    "$P = last($N % 3, $T, $T);", "t = s;", "$P = (unsigned *)(unsigned long)($T);",
    "{ unsigned *from = $T; memcpy(&$P, &from, sizeof from); }"};
const Choices structures{
    "if ($E < $E) { $B } else { $B }",
    "for (int $L = $N; $L < $N + 9; $L += $N % 3 + 1) { $B }",
    "for (int $L = $N; $L >= -2; $L -= $N % 4 + 1) { $B }",
    "for (unsigned $L = 0; $L < n; ++$L) { $B if ($E == $N) break; }",
    "for (unsigned char $L = 250; $L != $N; ++$L) { if ($E & 1) continue; $B }",
    "for (long $L = 1; $L < 99; $L *= 2) { $B }",
    "{ int $L = 0; do { $B } while (++$L < $N); }",
    "{ int $L = 0; for (unsigned *at = row; at != row + 8; ++at, ++$L) { *at += $E; $B } }"};
// clang-format on

class Writer {
public:
  explicit Writer(unsigned seed) : random_(seed) {}

  std::string write(unsigned number) {
    function_ = std::to_string(number);
    return expand(function);
  }

private:
  std::string any(const Choices& choices) { return expand(choices[random_() % choices.size()]); }

  std::string expand(std::string_view pattern) {
    std::string text;
    for (std::size_t at = 0; at < pattern.size(); ++at)
      text += pattern[at] == '$' ? fill(pattern[++at]) : std::string(1, pattern[at]);
    return text;
  }

  std::string block() {
    std::string text;
    for (unsigned left = 1 + random_() % 3; left > 0; --left) {
      if (counters_.size() >= 3 || random_() % 2 == 0) {
        text += any(statements) + "\n";
        continue;
      }
      const std::string_view structure = structures[random_() % structures.size()];
      const bool isLoop = structure.find("$L") != std::string_view::npos;
      counters_.push_back(isLoop ? "i" + std::to_string(counters_.size()) : "n");
      text += expand(structure) + "\n";
      counters_.pop_back();
    }
    return text;
  }

  std::string fill(char letter) {
    switch (letter) {
    case 'B':
      return block();
    case 'E':
      return "(unsigned)" + any(expressions);
    case 'F':
      return function_;
    case 'I':
      return counters_.empty() ? "n" : counters_[random_() % counters_.size()];
    case 'L':
      return counters_.back();
    case 'N':
      return std::to_string(random_() % 12);
    case 'P':
      return any(pointers);
    case 'T':
      return any(targets);
    default:
      return any(variables);
    }
  }

  std::mt19937 random_;
  std::string function_;
  std::vector<std::string> counters_;
};

} // namespace

std::string randomPointerAndLoopProgram(unsigned seed, unsigned functions) {
  Writer writer(seed);
  std::string text = prelude;
  std::string calls;
  for (unsigned number = 0; number < functions; ++number) {
    text += writer.write(number);
    // Every third one runs twice, and so must keep its global.
    for (unsigned call = 0; call < (number % 3 == 0 ? 2 : 1); ++call)
      calls += "  printf(\"%u\\n\", f" + std::to_string(number) + "(" +
               std::to_string(number + call) + (number % 2 == 0 ? ", &g));\n" : ", &local));\n");
  }
  return text + "int main(void) {\n  unsigned local = 0;\n" + calls +
         "  return (g + local) % 100;\n}\n";
}

} // namespace passlab::test
