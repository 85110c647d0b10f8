// The count of a loop bounds all that moves in step with it.
int countdown(void) {
  int fuel = 50;
  for (int i = 0; i < 9; i++)
    fuel -= 3;
  return fuel / 4;
}
