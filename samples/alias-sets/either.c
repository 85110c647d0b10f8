// A pointer that can hold two addresses merges their sets.
int pick(int flag) {
  int x = 1, y = 2, z = 3;
  int *p = &x;
  if (flag)
    p = &y;
  *p = z;
  return x + y;
}
