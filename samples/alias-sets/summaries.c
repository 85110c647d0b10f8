// Each call gets its own copy of the callee's summary.
static int *identity(int *pointer);

int twice(void) {
  int x = 0, y = 0;
  int *p = identity(&x);
  int *q = identity(&y);
  *p = 1;
  *q = 2;
  return x + y;
}

static int *identity(int *pointer) { return pointer; }
