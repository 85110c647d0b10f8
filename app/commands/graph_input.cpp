#include "app/commands/graph_input.h"

#include "app/commands/dot_repair.h"
#include "engine/program/data_layout.h"
#include "engine/program/limits.h"
#include "engine/program/pasted_text.h"
#include "engine/program/plain_text.h"
#include "views/layout/dot_reader.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace passlab {
namespace {

using layout::ParsedGraph;
using Node = ParsedGraph::Node;

bool isOneOf(llvm::StringRef word, std::initializer_list<llvm::StringRef> words) {
  return llvm::is_contained(words, word.lower());
}

/// The `root`, or else the node called entry or start, or else the first.
std::size_t entryOf(const ParsedGraph& graph, const std::string& path) {
  const auto found = llvm::find_if(graph.nodes, [&](const Node& node) {
    return graph.root.empty() ? isOneOf(node.name, {"entry", "start"}) : node.name == graph.root;
  });
  if (found != graph.nodes.end())
    return found - graph.nodes.begin();
  if (!graph.root.empty())
    throw InputError(
        Diagnostic{.file = path, .message = "the root '" + graph.root + "' is no node"});
  return 0;
}

/// Each node that branches has a parameter of its own, so that nothing ties two branches together.
llvm::Function& declare(const ParsedGraph& graph, llvm::Module& module) {
  llvm::IRBuilder<> builder(module.getContext());
  std::vector<llvm::Type*> parameters;
  for (const Node& node : graph.nodes)
    if (node.edges.size() > 1)
      parameters.push_back(builder.getIntNTy(node.edges.size() == 2 ? 1 : 32));
  // LLVM keeps such names for its intrinsics.
  const bool isNamed = !graph.name.empty() && !graph.name.starts_with("llvm.");
  return *llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), parameters, false),
                                 llvm::Function::ExternalLinkage, isNamed ? graph.name : "graph",
                                 module);
}

void branch(llvm::IRBuilder<>& builder, const Node& node, llvm::ArrayRef<llvm::BasicBlock*> blocks,
            llvm::Value& condition) {
  const auto target = [&](std::size_t edge) { return blocks[node.edges[edge].to]; };
  const std::size_t last = node.edges.size() - 1;
  if (last == 1) {
    const bool isSwapped = isOneOf(node.edges[0].label, {"f", "false", "no"}) ||
                           isOneOf(node.edges[1].label, {"t", "true", "yes"});
    builder.CreateCondBr(&condition, target(isSwapped ? 1 : 0), target(isSwapped ? 0 : 1));
    return;
  }
  // The default is a switch's first successor, which keeps the edges in the order written.
  llvm::SwitchInst* choice = builder.CreateSwitch(&condition, target(0), last);
  for (std::size_t edge = 1; edge <= last; ++edge)
    choice->addCase(builder.getInt32(edge), target(edge));
}

void define(const ParsedGraph& graph, std::size_t entry, llvm::Function& function) {
  llvm::LLVMContext& context = function.getContext();
  std::vector<llvm::BasicBlock*> blocks;
  blocks.reserve(graph.nodes.size());
  for (const Node& node : graph.nodes)
    blocks.push_back(llvm::BasicBlock::Create(context, node.name, &function));
  if (entry != 0)
    blocks[entry]->moveBefore(blocks.front());

  llvm::IRBuilder<> builder(context);
  llvm::Argument* parameter = function.arg_begin();
  for (const auto& [node, block] : llvm::zip(graph.nodes, blocks)) {
    builder.SetInsertPoint(block);
    if (node.edges.empty()) {
      builder.CreateRetVoid();
    } else if (node.edges.size() == 1) {
      builder.CreateBr(blocks[node.edges.front().to]);
    } else {
      parameter->setName("p." + llvm::Twine(parameter->getArgNo() + 1));
      branch(builder, node, blocks, *parameter++);
    }
  }
  // LLVM allows no edge into a function's first block.
  if (!blocks[entry]->use_empty()) {
    builder.SetInsertPoint(llvm::BasicBlock::Create(context, "entry", &function, blocks[entry]));
    builder.CreateBr(blocks[entry]);
  }
}

std::vector<ParsedGraph> graphsIn(SourceFile& file, Notes& notes) {
  const auto refuse = [&](const std::string& why, std::uint32_t line = 0) {
    return InputError(Diagnostic{file.path, line, 1, why});
  };
  std::vector<ParsedGraph> graphs;
  try {
    repairDot(file, notes);
    graphs = layout::readDot(file.contents, limits::edgeCount);
  } catch (const layout::DotError& error) {
    throw refuse(error.what(), error.line);
  }
  if (graphs.empty())
    throw refuse("there is no graph; write one like digraph { A -> B }");
  for (const ParsedGraph& graph : graphs) {
    if (!graph.isDirected)
      throw refuse("control flow has a direction, so write digraph and ->, not graph and --");
    if (graph.nodes.empty())
      throw refuse("the graph has no nodes");
  }
  return graphs;
}

} // namespace

Input translateGraphs(Input input, Notes& notes) {
  for (SourceFile& file : input.files) {
    if (file.language != Language::Dot)
      continue;
    makePlain(file);
    removePastedMarkup(file, notes);
    llvm::LLVMContext context;
    llvm::Module module(file.path, context);
    module.setDataLayout(getHostDataLayout());
    for (const ParsedGraph& graph : graphsIn(file, notes))
      define(graph, entryOf(graph, file.path), declare(graph, module));
    file.language = Language::Ir;
    file.contents.clear();
    llvm::raw_string_ostream out(file.contents);
    // Predecessors are listed in the order of a block's uses.
    llvm::WriteBitcodeToFile(module, out, /*ShouldPreserveUseListOrder=*/true);
  }
  return input;
}

Input translateGraphs(Input input) {
  Notes unread;
  return translateGraphs(std::move(input), unread);
}

} // namespace passlab
