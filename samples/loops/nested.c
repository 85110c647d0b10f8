// Two nested loops, and one edge that leaves both.
int has_pair(const int *items, int n, int sum) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      if (items[i] + items[j] == sum)
        return 1;
  return 0;
}
