// One counter replaces two pointers that walk towards each other.
void reverse(int *low, int *high) {
  while (low < high) {
    int kept = *low;
    *low++ = *high;
    *high-- = kept;
  }
}
