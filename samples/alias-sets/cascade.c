// When two sets merge, the sets below them merge too.
int through(int flag) {
  int x = 1, y = 2;
  int *p = &x, *q = &y;
  int **either = flag ? &p : &q;
  **either = 3;
  return x + y;
}
