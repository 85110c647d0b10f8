// A cell stays in memory once its address escapes.
void read_into(int *place);

int absolute_input(void) {
  int input, sign = 1;
  read_into(&input);
  if (input < 0)
    sign = -1;
  return sign * input;
}
