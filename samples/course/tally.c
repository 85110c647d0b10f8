int scanf(const char *format, ...);
static int total = 7;
static int tally(void) {
  int input = 0;
  scanf("%d", &input);
  total += input;
  return total;
}
int main(void) { return tally(); }
