int find(int *items, int n, int wanted) {
  for (int i = 0; i < n; i++)
    if (items[i] == wanted)
      return i;
  return -1;
}
