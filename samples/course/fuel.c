int burn(void) {
  int fuel = 50;
  for (int i = 0; i < 9; i++)
    fuel -= 3;
  return fuel / 4;
}
