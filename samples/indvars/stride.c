// A variable that goes 5, 8, 11, … becomes 5 + 3 × a counter.
int stride(int n) {
  int total = 0;
  for (int x = 5; x < n; x += 3)
    total += x;
  return total;
}
