// Assume that n is 1..10, and watch the other ranges follow.
int last_offset(int n) {
  int offset = 0;
  for (int row = 0; row < n; row++)
    offset = 40 * row + 8;
  return offset;
}
