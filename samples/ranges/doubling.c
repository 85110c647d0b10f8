// With no formula for a value, push its range round the loop.
int read_bits(const int *input) {
  int bits = 0;
  for (int i = 0; i < 6; i++)
    bits = 2 * bits + (input[i] & 1);
  return bits;
}
