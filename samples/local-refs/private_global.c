// A global can move into a function that runs only once.
static int total = 7;

static int accumulate(int n) {
  while (n > 0)
    total += n--;
  return total;
}

int main(void) { return accumulate(3); }
