int stride(int n) {
  int total = 0;
  for (int x = 5; x < n; x += 3)
    total += x;
  return total;
}
