// The speed benchmark. Each part times PassLab and its peer in the same run, and prints a table.
#pragma once

#include "tests/support/files.h"

#include <chrono>
#include <functional>

namespace passlab::bench {

void measureLayout();
void measurePasses();
void measureGrowth();
void measureWindow();
void measureExport();

/// Opens a file in the window, and returns once its picture has been painted.
void showFirstPicture(const std::string& path);

/// The bitcode of "duktape" or "stb_image" at "-O0" or "-O2", made once in the build folder.
std::string bitcodeOf(const std::string& program, const std::string& level = "-O0");

struct Cost {
  double milliseconds = 0;
  double megabytes = 0;
};

/// The least wall time and peak memory of a process in that many runs. Its output is thrown away,
/// unless a file is given for it.
Cost costOf(const std::vector<std::string>& words, int runs, const std::string& output = "");
/// In milliseconds.
double timeOf(const std::function<void()>& work);
/// The least of that many measurements.
double bestOf(int runs, const std::function<double()>& measure);
/// `share` of the values are no greater than this.
double quantile(std::vector<double> values, double share);

} // namespace passlab::bench
