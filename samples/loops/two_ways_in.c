// A goto into the middle: a cycle that is no natural loop.
int countdown(int n) {
  int steps = 0;
  if (n % 2)
    goto odd;
  while (n > 0) {
    n--;
  odd:
    n--;
    steps++;
  }
  return steps;
}
