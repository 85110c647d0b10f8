void show(unsigned level);

void dial(void) {
  unsigned char level = 250;
  for (int i = 0; i < 10; i++) {
    show(level);
    level++;
  }
}
