int sum_odd(int n) {
  int total = 0, square;
  while (n > 0) {
    square = n * n;
    if (square % 2)
      total += square;
    n--;
  }
  return total;
}
