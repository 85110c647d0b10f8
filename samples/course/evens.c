int main(void) {
  int table[8], spare[8];
  int *to = table;
  for (int n = 10; n < 26; n += 2)
    *to++ = n;
  spare[0] = 1;
  return table[7];
}
