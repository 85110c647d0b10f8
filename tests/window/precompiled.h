// The library headers that most tests of the views need, compiled once.
#pragma once

#include <QTest>
#include <QtWidgets>
#include <gmock/gmock.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/JSON.h>

#include <random>
