// Two paths that join: neither side dominates the join.
int distance(int a, int b) {
  int gap;
  if (a > b)
    gap = a - b;
  else
    gap = b - a;
  return gap;
}
