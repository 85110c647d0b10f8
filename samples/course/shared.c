void shared(void) {
  int x, y;
  int *p = &x;
  int *q = &x;
  *p = 1;
  q = &y;
  *q = 2;
}
