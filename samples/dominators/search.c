// A loop with an early exit: a block in its own frontier.
int find(const int *items, int n, int wanted) {
  for (int i = 0; i < n; i++)
    if (items[i] == wanted)
      return i;
  return -1;
}
