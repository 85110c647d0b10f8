int through(int flag) {
  int x, y, z;
  int *p = &x, *q = &y, *r = &z;
  int **pp = flag ? &p : &q;
  **pp = 3;
  *r = 4;
  return x;
}
