// Promoting a pointer frees the cell that it points to.
#include <stdlib.h>

int larger(int a, int b) {
  int *best = malloc(sizeof(int));
  *best = a;
  if (b > a)
    *best = b;
  int result = *best;
  free(best);
  return result;
}
