void reverse(int *low, int *high) {
  while (low < high) {
    int kept = *low;
    *low++ = *high;
    *high-- = kept;
  }
}
