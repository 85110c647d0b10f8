#include "engine/execution/entry.h"

#include "engine/execution/linkage.h"
#include "engine/program/names.h"
#include "system/process.h"

#include <llvm/ADT/APSInt.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/FormatVariadic.h>

#include <charconv>
#include <map>

namespace passlab::execution {
namespace {

std::string titleOf(const llvm::Function& function) {
  const std::string name = llvm::demangle(symbolOf(function));
  return name.substr(0, name.rfind('('));
}

std::string nameOf(const llvm::Argument& parameter) {
  return parameter.hasName() ? parameter.getName().str()
                             : "number " + std::to_string(parameter.getArgNo() + 1);
}

llvm::Value* parseArgument(const llvm::Argument& parameter, llvm::StringRef text) {
  const llvm::StringRef digits = text.drop_front(text.starts_with('-') ? 1 : 0);
  if (digits.empty() || !llvm::all_of(digits, llvm::isDigit))
    throw InputError("the argument '" + text.str() + "' is not a whole number in decimal");
  const llvm::APSInt number(text);
  const unsigned bits = parameter.getType()->getIntegerBitWidth();
  if ((number.isNegative() ? number.getSignificantBits() : number.getActiveBits()) > bits)
    throw InputError(llvm::formatv("the argument {0} does not fit the {1}-bit parameter {2}", text,
                                   bits, nameOf(parameter)));
  return llvm::ConstantInt::get(parameter.getType(), number.extOrTrunc(bits));
}

std::vector<llvm::Value*> parseArguments(const llvm::Function& function,
                                         const std::vector<std::string>& texts) {
  std::vector<std::string> names;
  for (const llvm::Argument& parameter : function.args()) {
    if (!parameter.getType()->isIntegerTy())
      throw InputError(llvm::formatv("{0} cannot be run by itself, since its parameter {1} is no "
                                     "integer; write a main that calls it",
                                     titleOf(function), nameOf(parameter)));
    names.push_back(nameOf(parameter));
  }
  if (names.size() != texts.size())
    throw InputError(llvm::formatv(
        "{0} takes {1}, but got {2}", titleOf(function),
        names.empty() ? "no arguments"
                      : llvm::formatv("{0} argument{1} ({2})", names.size(),
                                      names.size() == 1 ? "" : "s", llvm::join(names, ", "))
                            .str(),
        texts.empty() ? "none" : std::to_string(texts.size())));
  std::vector<llvm::Value*> arguments;
  for (const auto [parameter, text] : llvm::zip(function.args(), texts))
    arguments.push_back(parseArgument(parameter, llvm::StringRef(text).trim()));
  return arguments;
}

/// IR integers have no sign, but the source's types do.
bool returnsUnsigned(const llvm::Function& function) {
  const llvm::DISubprogram* source = function.getSubprogram();
  const llvm::DIType* type = nullptr;
  if (source && source->getType() && source->getType()->getTypeArray().size() > 0)
    type = source->getType()->getTypeArray()[0];
  while (const auto* alias = llvm::dyn_cast_or_null<llvm::DIDerivedType>(type))
    type = alias->getBaseType();
  const auto* basic = llvm::dyn_cast_or_null<llvm::DIBasicType>(type);
  return function.getReturnType()->isIntegerTy(1) ||
         function.hasRetAttribute(llvm::Attribute::ZExt) ||
         (basic && basic->getSignedness() == llvm::DIBasicType::Signedness::Unsigned);
}

/// Removes a list such as `llvm.global_ctors`, and gives its functions by rising priority.
std::multimap<std::uint64_t, llvm::Constant*> takeList(llvm::Module& module, llvm::StringRef name) {
  std::multimap<std::uint64_t, llvm::Constant*> functions;
  llvm::GlobalVariable* list = module.getNamedGlobal(name);
  if (!list || !list->hasInitializer())
    return functions;
  for (const llvm::Value* operand : list->getInitializer()->operand_values())
    if (const auto* item = llvm::dyn_cast<llvm::ConstantStruct>(operand))
      if (!item->getOperand(1)->isNullValue())
        functions.emplace(item->getOperand(0)->getUniqueInteger().getZExtValue(),
                          item->getOperand(1));
  list->eraseFromParent();
  return functions;
}

void atExit(void (*function)()) {
  std::atexit(function);
}

void returnedInteger(std::uint64_t low, std::uint64_t high, std::uint32_t isSigned) {
  os::reportReturned(llvm::toString(llvm::APInt(128, {low, high}), 10, isSigned != 0));
}

void returnedReal(double value) {
  std::array<char, 32> text{};
  std::to_chars(text.data(), &text.back(), value);
  os::reportReturned(text.data());
}

} // namespace

Entry::Entry(const Program& program, const Invocation& invocation) {
  const llvm::Function* main = program.module().getFunction("main");
  const llvm::Function& function = invocation.function.empty() && main && !main->isDeclaration()
                                       ? *main
                                       : program.function(invocation.function);
  symbol_ = symbolOf(function);
  type_ = function.getFunctionType();
  resultIsSigned_ = !returnsUnsigned(function);
  if (isMain())
    llvm::append_range(words_, invocation.arguments);
  else
    arguments_ = parseArguments(function, invocation.arguments);
  spelling_ = titleOf(function) + "(" + llvm::join(invocation.arguments, ", ") + ")";
}

std::vector<llvm::Value*> Entry::argumentsOfMain(Jit& jit, llvm::Function& start) const {
  const std::array<llvm::Value*, 3> offered{start.getArg(0), start.getArg(1),
                                            jit.pointerTo(static_cast<void*>(os::environment()))};
  std::vector<llvm::Value*> arguments;
  for (const auto [index, type] : llvm::enumerate(type_->params()))
    arguments.push_back(index < offered.size() && offered[index]->getType() == type
                            ? offered[index]
                            : llvm::Constant::getNullValue(type));
  return arguments;
}

/// A pointer differs from run to run, and so may the padding in a structure.
void Entry::reportResult(Jit& jit, llvm::IRBuilderBase& builder, llvm::Value& result) const {
  if (result.getType()->isFloatingPointTy()) {
    jit.call(builder, returnedReal, {builder.CreateFPCast(&result, builder.getDoubleTy())});
  } else if (result.getType()->isIntegerTy()) {
    llvm::Value* wide = builder.CreateIntCast(&result, builder.getInt128Ty(), resultIsSigned_);
    jit.call(builder, returnedInteger,
             {builder.CreateTrunc(wide, builder.getInt64Ty()),
              builder.CreateTrunc(builder.CreateLShr(wide, 64), builder.getInt64Ty()),
              builder.getInt32(resultIsSigned_)});
  }
}

llvm::Function& Entry::addStart(Jit& jit) const {
  llvm::Module& module = jit.module();
  llvm::Function* callee = functionWithSymbol(module, symbol_);
  if (!callee || callee->isDeclaration() || callee->getFunctionType() != type_)
    throw std::runtime_error("a pass has removed " + symbol_ + " or changed its parameters");

  llvm::IRBuilder<> builder(module.getContext());
  llvm::Function& start = *llvm::Function::Create(
      llvm::FunctionType::get(builder.getInt32Ty(), {builder.getInt32Ty(), builder.getPtrTy()},
                              false),
      llvm::Function::ExternalLinkage, "passlab.start", module);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", &start));
  bindReplacedAllocators(module);
  lowerIfuncs(module, builder);
  for (const auto& [priority, destructor] : takeList(module, "llvm.global_dtors"))
    jit.call(builder, atExit, {destructor});
  for (const auto& [priority, constructor] : takeList(module, "llvm.global_ctors"))
    builder.CreateCall(llvm::FunctionType::get(builder.getVoidTy(), false), constructor);

  llvm::CallInst* call =
      builder.CreateCall(&*callee, isMain() ? argumentsOfMain(jit, start) : arguments_);
  call->setCallingConv(callee->getCallingConv());
  call->setAttributes(callee->getAttributes().removeFnAttributes(module.getContext()));
  if (!isMain())
    reportResult(jit, builder, *call);
  builder.CreateRet(isMain() && call->getType()->isIntegerTy()
                        ? builder.CreateZExtOrTrunc(call, builder.getInt32Ty())
                        : builder.getInt32(0));
  return start;
}

Executable Entry::compile(Jit& jit, const llvm::Function& start) const {
  Executable executable = jit.finish(start);
  executable.words = words_;
  return executable;
}

} // namespace passlab::execution
