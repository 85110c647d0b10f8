// What other code gets hold of, an unknown pointer may reach.
void keep(int *address);
int *fetch(void);

int guess(int *given) {
  int shared = 1, quiet[2];
  keep(&shared);
  int *got = fetch();
  *quiet = *given;
  *got = 2;
  return shared + *quiet;
}
