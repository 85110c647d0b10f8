// One back edge makes one loop.
int halvings(int n) {
  int count = 0;
  while (n > 1) {
    n = n % 2 ? n - 1 : n / 2;
    count++;
  }
  return count;
}
