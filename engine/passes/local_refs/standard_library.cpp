#include "engine/passes/local_refs/standard_library.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Regex.h>

namespace passlab::local_refs {
namespace {

/// Functions of ISO C and POSIX threads, and glibc's symbols for ISO C's macros. LLVM's own table
/// has only the functions that it optimises.
bool isListedFunction(llvm::StringRef name) {
  static const llvm::StringSet<> names(
      llvm::from_range,
      llvm::split(
          "__assert_fail __ctype_b_loc __ctype_get_mb_cur_max __ctype_tolower_loc "
          "__ctype_toupper_loc __errno_location __longjmp_chk __sigsetjmp __stack_chk_fail "
          "__sysv_signal _Exit _exit _longjmp _setjmp abort asctime at_quick_exit atexit bsearch "
          "call_once clock ctime difftime div exit fegetround fesetround freopen gmtime isalnum "
          "isalpha isblank iscntrl isgraph islower isprint ispunct isspace isupper isxdigit ldiv "
          "lldiv localeconv localtime longjmp lrint lround llrint llround mblen mbstowcs mbtowc "
          "pthread_create pthread_exit pthread_join pthread_mutex_destroy pthread_mutex_init "
          "pthread_mutex_lock pthread_mutex_unlock pthread_once quick_exit raise rand setjmp "
          "setlocale siglongjmp signal sigsetjmp srand strerror strftime thrd_create thrd_join "
          "time timespec_get tolower toupper wcstombs wctomb",
          ' '));
  return names.contains(name) || name.starts_with("__isoc99_") || name.starts_with("__isoc23_");
}

} // namespace

bool isCLibraryFunction(const llvm::Function& declaration,
                        const llvm::TargetLibraryInfoImpl& library) {
  llvm::LibFunc identifier{};
  return library.getLibFunc(declaration, identifier) || isListedFunction(declaration.getName());
}

std::optional<unsigned> getCallbackIndex(llvm::StringRef name) {
  return llvm::StringSwitch<std::optional<unsigned>>(name)
      .Cases({"atexit", "at_quick_exit", "__cxa_atexit", "__cxa_thread_atexit"}, 0)
      .Cases({"signal", "__sysv_signal", "call_once", "pthread_once", "thrd_create"}, 1)
      .Cases({"pthread_create", "__cxa_throw"}, 2)
      .Case("qsort", 3)
      .Case("bsearch", 4)
      .Default(std::nullopt);
}

bool isCppLibrarySymbol(llvm::StringRef name) {
  // `St` abbreviates `std::`, and `Sa` to `Ss` its allocator, streams and strings. `TV` and `TI`
  // are virtual tables and type information; `TIi` is that of `int`.
  static const llvm::Regex pattern("^(_Z(T[VIT])?N?K?(S[tabdios]|10__cxxabiv1)|_ZTIP?K?[a-z]$|"
                                   "__cxa_|__gxx_personality_|__dynamic_cast$|_Unwind_Resume$)");
  return pattern.match(name);
}

bool isLibraryVariable(llvm::StringRef name) {
  return llvm::is_contained({"stdin", "stdout", "stderr", "__dso_handle"}, name) ||
         isCppLibrarySymbol(name);
}

} // namespace passlab::local_refs
